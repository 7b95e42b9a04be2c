import VaultText

enum TempCommand: Command {
    static var name: String { "r2 temp" }
    static var operands: String { "NAME" }
    static var options: [Option] { TemporaryOptions.options + [.json] }

    static var help: Help {
        Help(
            summary: "Print short-lived R2 credentials",
            examples: [
                "vault r2 temp r2/media",
                "vault r2 temp r2/media --ttl 15m --scope object-read-write --path builds/42/",
            ],
            details: """
                They are signed offline with the set's secret, open only its bucket, and are printed as JSON.
                `vault run`, `vault env` and `vault helper aws` take the same options.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let name = try arguments.name()
        let options = try TemporaryOptions.grant(arguments)
        let made = try options.credentials(from: context.store().content(name), named: name, at: context.now)
        let keys = ["accessKeyId", "secretAccessKey", "sessionToken"].map { ($0, JSON.optional(made.content.text($0))) }
        context.write(.object(keys + [("expiration", .string(made.expiration.iso))]))
        return .done
    }
}
