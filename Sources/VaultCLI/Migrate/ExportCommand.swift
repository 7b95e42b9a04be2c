import VaultCore
import VaultEngine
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
        let (destination, session) = try (Destination(arguments, context), context.session())
        let entries = try selected(by: arguments.texts(), session).compactMap { entry -> NamedContent? in
            guard let stored = try entry.current() else { return nil }
            let content = format.reveals(stored.kind) ? try session.unprotected(stored, of: entry.name) : stored
            return NamedContent(entry.name, content)
        }
        let export = try Export(entries, format: format)
        for warning in export.warnings { context.warn(warning) }
        try destination.write(export.bytes)
        context.confirmDone("The export is plaintext. Delete it when you are done.")
        return .done
    }

    /// Each entry once, in byte order.
    private static func selected(by selectors: [String], _ session: Session) throws -> [Entry] {
        guard !selectors.isEmpty else { return try session.entries(in: .shared).map(\.entry) }
        var found: [EntryName: Entry] = [:]
        for selector in selectors {
            for entry in try entries(matching: selector, session) { found[entry.name] = entry }
        }
        return found.values.sorted { $0.name < $1.name }
    }

    private static func entries(matching selector: String, _ session: Session) throws -> [Entry] {
        guard let prefix = try selector == "/" ? "" : folderPrefix(selector) else {
            return [try entry(named: EntryName(selector), session)]
        }
        let entries = try session.entries(prefix: prefix, in: .shared).map(\.entry)
        let matching = prefix.isEmpty ? entries.filter { $0.name.lastPart == $0.name.text } : entries
        guard !matching.isEmpty else { throw Failure.emptyFolder(selector) }
        return matching
    }

    private static func entry(named name: EntryName, _ session: Session) throws -> Entry {
        if let entry = try session.find(name, in: .shared)?.entry, entry.status != .removed { return entry }
        guard try session.contains(name, in: .local) else { throw VaultError.noEntry(name) }
        throw Failure(.notFound, "there is no shared entry '\(name)'", hint: "Local entries are never exported.")
    }
}
