import VaultCore
import VaultEngine
import VaultMigration
import VaultSystem
import VaultText

enum ImportCommand: Command {
    static var name: String { "import" }
    static var operands: String { "FILE" }
    static var format: Option {
        let names = ImportFormat.allCases.map(\.rawValue)
        return Option("format", value: names.joined(separator: "|"), "The format, where the guess is wrong")
    }
    static var prefix: Option { Option("prefix", value: "P/", "Put every entry in this folder") }
    static var loneName: Option { Option("name", value: "NAME", "Name the entry of a file that holds one") }
    static var dryRun: Option { Option("dry-run", "List what would happen, and write nothing") }
    static var overwrite: Option { Option("overwrite", "Replace entries that have other fields") }
    static var skipExisting: Option { Option("skip-existing", "Leave entries that have other fields") }
    static var options: [Option] { [format, prefix, loneName, dryRun, overwrite, skipExisting, .json, .local] }

    static var help: Help {
        Help(
            summary: "Bring in secrets from a file",
            examples: [
                "vault import credentials.json", "vault import .env --prefix app/ --dry-run",
                "rclone config show | vault import -",
            ],
            details: """
                Reads the R2 Vault app's store (JSON, hex, base64 or a property list), `vault export`, .env, JSON, AWS
                credentials, rclone.conf, and CSV from IAM, KeePassXC, Bitwarden, 1Password or Chrome. It finds the
                format from the content, and stores all of the file or none. A FILE of - is standard input. An entry
                that is already there with the same fields is no change.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireAtMostOne(of: [overwrite, skipExisting])
        // Input is read to its end first: the command before the pipe may be asking on the same terminal.
        let file = try read(arguments, context)
        let policy: ImportPlan.Policy =
            arguments.has(overwrite) ? .overwrite : arguments.has(skipExisting) ? .skip : .refuse
        let outcome = try context.store().importEntries(
            file.entries, policy: policy, in: arguments.scope, isDryRun: arguments.has(dryRun))
        if outcome.otherMetadata > 0 {
            let amount = counted(outcome.otherMetadata, "unchanged entry", "unchanged entries")
            context.warn("the file has other metadata for \(amount); --overwrite takes it")
        }
        report(outcome, format: file.format, arguments, context)
        return .done
    }

    private static func read(_ arguments: Arguments, _ context: Context) throws -> Import {
        let wanted = try arguments.text(format).map { text in
            try ImportFormat(name: text)
                ?? arguments.choose(text, as: "--format", among: ImportFormat.allCases.map { ($0.rawValue, $0) })
        }
        let folder = try arguments.text(prefix) ?? ""
        let name = try arguments.text(loneName)
        let path = try arguments.text(0) ?? "-"
        let bytes = try (path == "-" ? File.standardInput : File.reading(path)).readAll(within: .importBytes)
        let source = path == "-" ? "standard input" : path
        do {
            let file = try Import(bytes, format: wanted, prefix: folder, name: name)
            for warning in file.warnings { context.warn("\(source): \(warning)") }
            return file
        } catch {
            guard VaultFile.isSealed(bytes) else { throw error.failure(in: source) }
            throw Failure(
                .badInput, "\(source) is a sealed vault",
                hint: "Pipe `vault export --vault FILE` in. For a copy of this vault, use `vault merge FILE`.")
        }
    }

    private static func report(
        _ outcome: ImportPlan, format: ImportFormat, _ arguments: Arguments, _ context: Context
    ) {
        let isDryRun = arguments.has(dryRun)
        let groups: [(label: String, names: [EntryName])] = [
            ("added", outcome.added), ("replaced", outcome.replaced), ("unchanged", outcome.unchanged),
            ("skipped", outcome.skipped),
        ]
        if arguments.has(.json) {
            let head: [(key: String, value: JSON)] = [
                ("format", .string(format.rawValue)), ("dryRun", .bool(isDryRun)),
            ]
            return context.write(.object(head + groups.map { ($0.label, .strings($0.names.map(\.text))) }))
        }
        let counts = groups.filter { !$0.names.isEmpty }.map { "\($0.names.count) \($0.label)" }
        let summary = counts.isEmpty ? "no entries" : counts.joined(separator: ", ")
        guard isDryRun else {
            let written = outcome.added + outcome.replaced
            let names = written.isEmpty || written.count > 5 ? "" : ": " + written.map(\.text).joined(separator: ", ")
            return context.note("Imported \(format.rawValue), \(summary)\(names)")
        }
        for (verb, group) in zip(["add      ", "replace  ", "unchanged", "skip     "], groups) {
            for name in group.names { context.print("\(verb)  \(name.text.printable)") }
        }
        context.note("Nothing was written. Importing \(format.rawValue) would give: \(summary)")
    }
}
