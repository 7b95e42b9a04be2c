import VaultCore
import VaultEngine
import VaultMigration
import VaultProject
import VaultText

enum ImportCommand: Command {
    static var name: String { "import" }
    static var operands: String { "FILE…" }
    static var format: Option {
        let names = ImportFormat.choices.map(\.rawValue)
        return Option("format", value: names.joined(separator: "|"), "The format, where the guess is wrong")
    }
    static var prefix: Option { Option("prefix", value: "P/", "Put every entry in this folder") }
    static var loneName: Option { Option("name", value: "NAME", "Name the entry of a file that holds one") }
    static var column: Option {
        let roles = ColumnRole.choices.map(\.name).joined(separator: ", ")
        return Option("column", value: "ROLE=HEADER", repeats: true, "Which column has a role: \(roles)")
    }
    static var dryRun: Option { Option("dry-run", "List each name, kind and field, and write nothing") }
    static var overwrite: Option { Option("overwrite", "Replace entries that have other fields") }
    static var skipExisting: Option { Option("skip-existing", "Leave entries that have other fields") }
    static var options: [Option] {
        [
            .environment("Set the file's variables in this environment"), .plainSettings, format, .dialect, column,
            prefix, loneName, dryRun, overwrite, skipExisting, .json, .local,
        ]
    }

    static var help: Help {
        Help(
            summary: "Bring in secrets from files or a pass store",
            examples: [
                "vault import credentials.json", "vault import .env --prefix app/ --dry-run",
                "rclone config show | vault import -", "vault import ~/.aws/credentials ~/.aws/config --prefix aws/",
                "vault import ~/.password-store", "vault import sheet.csv --column title=System --column password=Code",
                "vault import .env.local -e dev --local",
            ],
            details: """
                Reads the R2 Vault app's store, `vault export`, .env, JSON, YAML, Kubernetes Secrets, AWS
                credentials, SSM and HashiCorp Vault listings, rclone.conf, the CSV and JSON of password managers
                and browsers, and the folder of a pass or gopass store. It finds the format from the content, and
                stores all or nothing. A FILE of - is standard input. An entry that is already there with the same
                fields is no change. What is skipped, or may be misread, gets a warning: read those before you
                delete the source.

                With -e it reads .env, or flat JSON or YAML, and does what `vault set -e` does for each variable, in
                one write. A variable that has another value needs --overwrite or --skip-existing.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireAtMostOne(of: [overwrite, skipExisting])
        if arguments.has(.environment) { return try importVariables(arguments, context) }
        try arguments.requireEnvironment(for: [.plainSettings])
        // Input is read to its end first: the command before the pipe may be asking on the same terminal.
        let file = try read(arguments, context)
        let policy = policy(arguments)
        if arguments.has(.local), (try? ProjectFolder.nearest(context.setup)) != nil {
            context.warn("these are entries, and may not reach the project; to override its variables, use -e ENV")
        }
        let store = try context.store()
        let outcome = try store.importEntries(
            file.entries, policy: policy, in: arguments.scope, isDryRun: arguments.has(dryRun))
        if outcome.otherMetadata > 0 {
            let amount = counted(outcome.otherMetadata, "unchanged entry", "unchanged entries")
            context.warn("the file has other metadata for \(amount); --overwrite takes it")
        }
        report(outcome, of: file, arguments, context)
        if try policy == .overwrite && !arguments.has(dryRun) && store.hasSettledGitMerge() {
            try MergeCommand.stageIfUnmerged(context)
        }
        return .done
    }

    static func policy(_ arguments: Arguments) -> ImportPlan.Policy {
        arguments.has(overwrite) ? .overwrite : arguments.has(skipExisting) ? .skip : .refuse
    }

    private static func read(_ arguments: Arguments, _ context: Context) throws -> Import {
        var options = Import.Options()
        options.format = try arguments.text(format).map { text in
            try ImportFormat(name: text)
                ?? arguments.choose(text, as: "--format", among: ImportFormat.choices.map { ($0.rawValue, $0) })
        }
        options.prefix = try arguments.text(prefix) ?? ""
        options.name = try arguments.text(loneName)
        options.columns = try columns(arguments)
        options.dialect = try arguments.dialect()
        options.inherited = context.variables.itemsWithoutKeys
        options.yamlAsJSON = YAMLImport.json
        let progress = ProgressLine("Decrypting")
        let file = try Import(
            paths: arguments.texts(), options: options, variables: context.variables, mayAsk: !arguments.has(.noInput),
            progress: progress.update)
        progress.finish()
        for warning in file.warnings { context.warn(warning) }
        return file
    }

    private static func columns(_ arguments: Arguments) throws -> [ColumnChoice] {
        var choices: [ColumnChoice] = []
        for text in try arguments.texts(column) {
            let parts = text.split(separator: "=", maxSplits: 1).map(String.init)
            guard parts.count == 2 else { throw arguments.usage("--column needs ROLE=HEADER") }
            let role = try arguments.choose(
                parts[0], as: "the role", among: ColumnRole.choices.map { ($0.name, $0.role) })
            guard !choices.contains(where: { $0.role == role || $0.header == parts[1] }) else {
                throw arguments.usage("--column names each role and each header once")
            }
            choices.append(ColumnChoice(role, header: parts[1]))
        }
        return choices
    }

    private static func report(_ outcome: ImportPlan, of file: Import, _ arguments: Arguments, _ context: Context) {
        let isDryRun = arguments.has(dryRun)
        let format = file.formats.map(\.rawValue).joined(separator: "+")
        let groups: [(label: String, verb: String, names: [EntryName])] = [
            ("added", "add", outcome.added), ("replaced", "replace", outcome.replaced),
            ("unchanged", "unchanged", outcome.unchanged), ("skipped", "skip", outcome.skipped),
        ]
        if arguments.has(.json) {
            var pairs: [(key: String, value: JSON)] = [("format", .string(format)), ("dryRun", .bool(isDryRun))]
            pairs += groups.map { ($0.label, .strings($0.names.map(\.text))) }
            if isDryRun { pairs.append(("entries", .array(file.entries.map(outline)))) }
            return context.write(.object(pairs))
        }
        let counts = groups.filter { !$0.names.isEmpty }.map { "\($0.names.count) \($0.label)" }
        let summary = counts.isEmpty ? "no entries" : counts.joined(separator: ", ")
        guard isDryRun else {
            let written = outcome.added + outcome.replaced
            let names = written.isEmpty || written.count > 5 ? "" : ": " + written.map(\.text).joined(separator: ", ")
            return context.note("Imported \(format), \(summary)\(names)")
        }
        let contents = Dictionary(file.entries.map { ($0.name, $0.content) }) { first, _ in first }
        let rows = groups.flatMap { group in
            group.names.map { name -> [String] in
                let fields = contents[name]?.fields.map(\.name).joined(separator: ", ") ?? ""
                return [group.verb, name.text.printable, contents[name]?.kind.name ?? "", fields.printable]
            }
        }
        context.write(Table(rows).text)
        context.note("Nothing was written. Importing \(format) would give: \(summary)")
    }

    private static func outline(of entry: NamedContent) -> JSON {
        .object([
            ("name", .string(entry.name.text)), ("kind", .string(entry.content.kind.name)),
            ("fields", .strings(entry.content.fields.map(\.name))),
        ])
    }
}
