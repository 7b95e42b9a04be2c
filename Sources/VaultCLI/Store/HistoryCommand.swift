import VaultCore
import VaultText

enum HistoryCommand: Command {
    static var name: String { "history" }
    static var operands: String { "NAME" }
    static var options: [Option] { [.json, .local] }

    static var help: Help {
        Help(
            summary: "List an entry's versions", examples: ["vault history github/token"],
            details: """
                Lists the versions that are kept, oldest first, each with what sets it apart from the one before. It
                prints no value: `vault get NAME --version N` does. It works for a removed entry too.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let summary = try EntrySummary(arguments, context.store())
        let entry = summary.entry
        let style = context.style
        let firstHead = entry.versions.count - entry.headCount
        var rows = [["VERSION", "TIME", "AUTHOR", "CHANGE", "MARKS"].map(style.dim)]
        var objects = [JSON]()
        for (index, version) in entry.versions.enumerated() {
            // The sides of a conflict do not follow one another.
            let earlier = entry.versions[..<min(index, firstHead)].last
            let number = entry.firstNumber + index
            let isHead = index >= firstHead
            let change = change(from: earlier, to: version, number: number)
            let isProtected = version.content?.protection != nil
            let marks =
                isHead
                ? ["current", summary.marks(style, of: version.content ?? Content())] : [isProtected ? "protected" : ""]
            rows.append([
                String(number), version.time.iso, version.author.printable, change.printable,
                marks.filter { !$0.isEmpty }.joined(separator: ", "),
            ])
            objects.append(
                .object([
                    ("version", .integer(number)), ("time", .string(version.time.iso)),
                    ("author", .string(version.author)), ("change", .string(change)),
                    ("fields", .strings(version.content?.fields.map(\.name) ?? [])), ("current", .bool(isHead)),
                    ("removed", .bool(version.content == nil)), ("local", .bool(summary.isLocal)),
                    ("protected", .bool(isProtected)), ("exposed", .bool(isHead && summary.isExposed)),
                    ("conflict", .bool(isHead && summary.isInConflict)),
                ]))
        }
        if arguments.has(.json) { context.write(.array(objects)) } else { context.write(Table(rows).text) }
        return .done
    }

    private static func change(from earlier: Version?, to version: Version, number: Int) -> String {
        guard let new = version.content else { return "removed" }
        guard let old = earlier?.content else { return earlier == nil && number > 1 ? "oldest kept" : "added" }
        let changed = new.fieldNames(differingIn: old) + new.metadataNames(differingIn: old)
        return changed.isEmpty ? "same content" : "changed " + changed.joined(separator: ", ")
    }
}
