import VaultEngine
import VaultSystem
import VaultText

enum ScanCommand: Command {
    static var name: String { "scan" }
    static var operands: String { "[PATH…]" }
    static var staged: Option { Option("staged", "Scan what git is about to commit") }
    static var options: [Option] { [staged, .json] }

    static var help: Help {
        Help(
            summary: "Find the vault's values in files",
            examples: ["vault scan", "vault scan --staged", "git log -p | vault scan -"],
            details: """
                Looks for current and earlier values, plain or encoded, and prints PATH:LINE and the entry's name.
                Exits 10 if there are any, so `vault scan --staged` works as a pre-commit hook. It skips what git
                ignores, public fields and values under 8 bytes.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let sought = try SoughtSecrets(in: context.store())
        if sought.sealedCount > 0 {
            context.warn("not looking for \(counted(sought.sealedCount, "protected entry", "protected entries"))")
        }
        let report = ScanReport(context, asJSON: arguments.has(.json))
        var scan = FileScan(for: sought, variables: context.variables, report: report.take)
        if arguments.has(staged) {
            try scan.readStaged(paths: arguments.texts())
        } else {
            for path in arguments.operands.isEmpty ? [Bytes(".".utf8)] : arguments.operands {
                try scan.read(argument: RawPath(path))
            }
        }
        return try report.finish()
    }
}
