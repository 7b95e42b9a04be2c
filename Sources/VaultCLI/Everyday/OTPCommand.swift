import VaultCore
import VaultEngine
import VaultText

enum OTPCommand: Command {
    static var name: String { "otp" }
    static var operands: String { "NAME" }
    static var time: Option { Option("at", value: "UNIXTIME", "The code for this moment instead of now") }
    static var options: [Option] { [time, .json, .local] + Clipboard.options }

    static var help: Help {
        Help(
            summary: "Print a one-time code", examples: ["vault otp github/login", "vault otp github/login --clip"],
            details: """
                The TOTP code for the entry's otp field, else its value. That is an otpauth:// URI, or a base32 secret,
                which means SHA-1, 6 digits and 30 seconds. A URI from Steam gives Steam's five characters.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireAtMostOne(of: [.json, Clipboard.clip])
        let given = try arguments.number(time, in: 0...Int.max)
        let clipboard = try Clipboard(arguments, context)
        let store = try context.store()
        let target = try GetCommand.target(arguments, store)
        let content = try store.content(target.name, in: arguments.readingScope)
        let field = target.field ?? (content["otp"] == nil && content["value"] != nil ? "value" : "otp")
        guard let stored = content[field] else { throw VaultError.noField(field, in: target.name) }
        let generator: OneTimePassword
        do { generator = try OneTimePassword(stored, mayBePassword: target.field == nil && field == "value") } catch {
            throw Failure(
                .badInput, "the field \(field) of '\(target.name)' gives no code: \(error.description)",
                hint: "Store the otpauth:// URI or the base32 secret that the service shows in the field otp.")
        }
        // The clock is read last, since a prompt may have taken a while.
        let moment = given.map(UInt64.init) ?? UInt64(context.now.seconds)
        let code = generator.code(at: moment)
        if let clipboard {
            try clipboard.copy(Bytes(code.utf8))
        } else if arguments.has(.json) {
            context.write(
                .object([("code", .string(code)), ("secondsLeft", .integer(generator.secondsLeft(at: moment)))]))
        } else {
            context.print(code)
        }
        return .done
    }
}
