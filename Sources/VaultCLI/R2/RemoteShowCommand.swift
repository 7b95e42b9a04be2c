import VaultEngine

enum RemoteShowCommand: Command {
    static var name: String { "remote show" }
    static var options: [Option] { [.json] }
    static var help: Help { Help(summary: "Print where this copy syncs to", examples: ["vault remote show"]) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        guard let remote = try RemoteState(context.setup).remote() else { throw SyncError.noRemote }
        let url = remote.location.description
        let name = remote.credentials?.text
        if arguments.has(.json) {
            context.write(.object([("url", .string(url)), ("credentials", .optional(name))]))
        } else {
            context.write(
                Table([["url", url.printable], ["credentials", name?.printable ?? "the AWS_* variables"]]).text)
        }
        return .done
    }
}
