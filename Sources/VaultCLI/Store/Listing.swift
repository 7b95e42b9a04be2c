import VaultCore
import VaultText

/// The output of `ls` and `find`: names, a table, a tree or JSON.
struct Listing {
    static var long: Option { Option("long", short: "l", "Show kind, version, date, expiry, owner, tags and marks") }
    static var tree: Option { Option("tree", "Draw the folders") }
    static var options: [Option] { [long, tree, .json, .local] }

    private let arguments: Arguments
    private let context: Context

    init(_ arguments: Arguments, _ context: Context) throws(Failure) {
        try arguments.requireAtMostOne(of: [Self.tree, .json])
        self.arguments = arguments
        self.context = context
    }

    /// Entries are decoded only for a filter, or for a layout that shows more than names.
    func print(prefix: String = "", where isWanted: ((Entry) -> Bool)?) throws {
        let store = try context.store()
        let isJSON = arguments.has(.json)
        let isLong = arguments.has(Self.long)
        let exposure = store.exposure
        let style = context.style
        let now = context.now
        var names = [String]()
        var details = [[String]]()
        var objects = [JSON]()
        try store.forEach(prefix: prefix, in: arguments.readingScope) { encoded, scope in
            guard isJSON || isLong || isWanted != nil else { return names.append(try encoded.name().text) }
            let entry = try encoded.decoded()
            guard isWanted?(entry) ?? true else { return }
            names.append(entry.name.text)
            let summary = EntrySummary(entry, in: scope, exposure: exposure)
            if isJSON {
                objects.append(.object(summary.jsonPairs))
            } else if isLong {
                details.append(Self.cells(summary, now: now, style))
            }
        }
        if isJSON { return context.write(.array(objects)) }
        guard isLong || arguments.has(Self.tree) else {
            // A script needs the exact name to pass back.
            let isEscaped = context.isOutputTerminal
            for name in names { context.print(isEscaped ? name.printable : name) }
            return
        }
        let lines =
            arguments.has(Self.tree)
            ? NameTree(names, style: style).lines : names.enumerated().map { (text: $1.printable, index: $0) }
        let rows = lines.map { line in [line.text] + (isLong ? line.index.map { details[$0] } ?? [] : []) }
        context.write(Table(isLong && !rows.isEmpty ? [Self.header(over: details).map(style.dim)] + rows : rows).text)
    }

    private static func cells(_ summary: EntrySummary, now: Timestamp, _ style: Style) -> [String] {
        [
            summary.content.kind.name, String(summary.entry.number), summary.updated?.date ?? "",
            summary.expiry(now: now, style), summary.content.metadata.owner.printable, summary.tags,
            summary.marks(style),
        ]
    }

    /// A column with nothing in it gets no title, and so takes no room.
    private static func header(over details: [[String]]) -> [String] {
        let titles = ["KIND", "VERSION", "UPDATED", "EXPIRES", "OWNER", "TAGS", "MARKS"]
        return ["NAME"]
            + titles.enumerated().map { column, title in details.contains { !$0[column].isEmpty } ? title : "" }
    }
}
