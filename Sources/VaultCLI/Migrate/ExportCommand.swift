import VaultMigration

enum ExportCommand: Command {
    static var name: String { "export" }
    static var operands: String { "[SELECTOR…]" }
    static var format: Option { Option("format", value: "json|r2-json|csv", "The format (default: json)") }
    static var options: [Option] { [format, .output] }

    static var help: Help {
        Help(
            summary: "Write entries out as plaintext",
            examples: [
                "vault export -o backup.json", "vault export r2/ --format r2-json", "vault export app/ --format csv",
            ],
            details: """
                A SELECTOR is a NAME, a PREFIX/, or / for the entries outside folders. With none, every shared entry is
                written; history and --local entries never are. `vault import` reads all three formats. json loses
                nothing of an entry, and leaves a protected one sealed. r2-json is the R2 Vault app's array.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let format = try arguments.choice(format, among: ExportFormat.allCases.map { ($0.rawValue, $0) }) ?? .json
        let destination = try Destination(arguments, context)
        let export = try context.store().export(arguments.selectors(), format: format)
        for warning in export.warnings { context.warn(warning) }
        try destination.write(export.bytes)
        context.confirmDone("The export is plaintext. Delete it when you are done.")
        return .done
    }

}
