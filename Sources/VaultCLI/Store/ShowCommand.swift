import VaultCore
import VaultText

enum ShowCommand: Command {
    static var name: String { "show" }
    static var operands: String { "NAME" }
    static var reveal: Option { Option("reveal", "Show the secret fields too") }
    static var options: [Option] { [reveal, .json, .local] }

    static var help: Help {
        Help(
            summary: "Show an entry's fields and metadata",
            examples: ["vault show r2/media", "vault show db/password --reveal"],
            details: """
                Fields that only say where or who, such as bucketName and username, are shown. The others, and all
                fields of a protected entry, are hidden unless you ask. For exact bytes, use `vault get`.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let store = try context.store()
        let summary = try EntrySummary(arguments, store)
        let name = summary.entry.name
        guard summary.entry.status != .removed else { throw VaultError.noEntry(name) }
        let isRevealed = arguments.has(reveal)
        let content = isRevealed ? try store.content(name, in: arguments.readingScope) : summary.content
        let isOpen = content.protection == nil && !summary.isInConflict
        let isVisible = { (field: Field) in isRevealed || (isOpen && field.isPublic) }
        if arguments.has(.json) {
            let values = content.fields.filter(isVisible).map { (key: $0.name, value: JSON.bytes($0.value)) }
            context.write(.object(summary.jsonPairs + [("values", .object(values))]))
            return .done
        }
        let style = context.style
        var fields = content.fields.flatMap { field in
            isVisible(field) ? rows(field.name, text(of: field)) : [[field.name.printable, style.dim("(hidden)")]]
        }
        for derived in ["endpoint", "region", "bucketName"] where isOpen {
            guard let value = content.value(of: derived), value != content[derived] else { continue }
            let remark = content[derived] == nil ? " (derived)" : " (used in its place)"
            fields.append([derived, String(decoding: value, as: UTF8.self).printable + style.dim(remark)])
        }
        let about = facts(summary, context).map { [style.dim($0[0]), $0[1]] }
        context.print(style.bold(name.text.printable))
        for line in Table(fields + [[]] + about).lines { context.print(line.isEmpty ? "" : "  " + line) }
        if summary.isInConflict { context.note("`vault resolve \(name.word)` shows both sides of the conflict.") }
        return .done
    }

    private static func facts(_ summary: EntrySummary, _ context: Context) -> [[String]] {
        let metadata = summary.content.metadata
        let facts = [
            ["kind", summary.content.kind.name], ["marks", summary.marks(context.style)],
            ["version", String(summary.entry.number)],
            ["updated", "\(summary.updated?.iso ?? "") by \(summary.author.printable)"],
            ["expires", summary.expiry(now: context.now, context.style)], ["owner", metadata.owner.printable],
            ["tags", summary.tags],
        ]
        return facts.filter { !$0[1].isEmpty } + (metadata.note.isEmpty ? [] : rows("note", metadata.note))
    }

    private static func text(of field: Field) -> String {
        if field.value.isEmpty { return "(empty)" }
        return String(ifUTF8: field.value) ?? "(binary, \(counted(field.value.count, "byte")))"
    }

    /// Further lines stay in the value's column, where they cannot pass for another field.
    private static func rows(_ label: String, _ text: String) -> [[String]] {
        var lines = text.utf8.split(separator: .lineFeed, omittingEmptySubsequences: false)
        if lines.count > 1, lines.last?.isEmpty == true { lines.removeLast() }
        return lines.enumerated().map {
            [$0 == 0 ? label.printable : "", String(decoding: $1, as: UTF8.self).printable]
        }
    }
}
