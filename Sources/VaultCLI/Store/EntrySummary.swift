import VaultCore
import VaultEngine
import VaultText

/// What `ls`, `find`, `show` and `history` say about an entry. It never gives out a value.
struct EntrySummary {
    let entry: Entry
    let isLocal: Bool
    let isExposed: Bool
    /// In a conflict, the last side that is not a removal.
    private let shown: Version?

    init(_ entry: Entry, in scope: Scope, exposure: Exposure) {
        self.entry = entry
        isLocal = scope == .local
        isExposed = scope == .shared && exposure.includes(entry)
        shown = entry.heads.last { $0.content != nil }
    }

    /// Also for a removed entry.
    init(_ arguments: Arguments, _ store: Store) throws {
        let name = try arguments.name()
        guard let found = try store.find(name, in: arguments.readingScope) else { throw VaultError.noEntry(name) }
        self.init(found.entry, in: found.scope, exposure: store.exposure)
    }

    /// Still sealed, if it is protected.
    var content: Content { shown?.content ?? Content() }
    var updated: Timestamp? { shown?.time }
    var author: String { shown?.author ?? "" }
    var isInConflict: Bool { entry.status == .conflict }

    func marks(_ style: Style) -> String { marks(style, of: content) }

    /// `content` is one side's, in a conflict.
    func marks(_ style: Style, of content: Content) -> String {
        let marks = [
            (isLocal, "local"), (content.protection != nil, "protected"), (isExposed, style.yellow("exposed")),
            (isInConflict, style.red("conflict")),
        ]
        return marks.filter { $0.0 }.map { $0.1 }.joined(separator: ", ")
    }

    func expiry(now: Timestamp, _ style: Style) -> String {
        guard let expires = content.metadata.expires else { return "" }
        return expires <= now ? style.red(expires.date + " (expired)") : expires.date
    }

    var tags: String { content.metadata.tags.joined(separator: ", ").printable }

    var jsonPairs: [(key: String, value: JSON)] {
        let metadata = content.metadata
        return [
            ("name", .string(entry.name.text)), ("kind", .string(content.kind.name)),
            ("fields", .strings(content.fields.map(\.name))), ("version", .integer(entry.number)),
            ("updated", .optional(updated?.iso)), ("author", .string(author)), ("owner", .optional(metadata.owner)),
            ("tags", .strings(metadata.tags)), ("note", .optional(metadata.note)),
            ("expires", .optional(metadata.expires?.iso)), ("local", .bool(isLocal)),
            ("protected", .bool(content.protection != nil)), ("exposed", .bool(isExposed)),
            ("conflict", .bool(isInConflict)),
        ]
    }
}
