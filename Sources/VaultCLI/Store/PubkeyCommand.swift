enum PubkeyCommand: Command {
    static var name: String { "pubkey" }
    static var options: [Option] { [.json] }

    static var help: Help {
        Help(
            summary: "Print the public half of the key in use", examples: ["vault pubkey"],
            details: "An owner needs it to make you a member. It is not secret.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let key = try context.setup.publicKey()
        if arguments.has(.json) {
            context.write(.object([("publicKey", .string(key.text)), ("fingerprint", .string(key.fingerprint))]))
        } else {
            context.print(key.text)
        }
        return .done
    }
}
