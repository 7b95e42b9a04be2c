import VaultCore
import VaultText

/// A CSV file whose header is one that we know, with the delimiter that makes it so.
struct CSVTable {
    enum Layout {
        case archive, sets
        case records(ColumnMap)

        /// A login can keep two addresses or notes. Which of two passwords is meant, only the user knows.
        fileprivate func allowsRepeats(of header: String) -> Bool {
            guard case .records(let map) = self else { return false }
            return map[header]?.role != .password
        }
    }

    private static let mostLinesAbove = 20
    private static let longestHeader = 1 << 16

    let layout: Layout
    /// As the file spells them, without the empty ones at the end.
    let headers: [String]
    let headerLine: Int
    /// Whether cells past the last header belong to its column.
    var lastColumnRunsOn = false
    private let titleLines: [Int]
    private var reader: CSVReader

    static func read(_ text: Bytes, choices: [ColumnChoice], into batch: inout Batch) throws {
        guard var table = CSVTable(text, choices: choices) else {
            throw refusal(of: text, choices: choices)
                ?? ImportError(.nothingFound("header row with a password, a value or a secret access key"))
        }
        for header in table.headers { try checked(line: table.headerLine, Limit.nameBytes.check(header.utf8.count)) }
        let names = table.headers.map(\.folded).filter { !$0.isEmpty }
        var seen = Set<String>()
        guard names.allSatisfy({ seen.insert($0).inserted || table.layout.allowsRepeats(of: $0) }) else {
            throw ImportError(.repeated("a column"), line: table.headerLine)
        }
        for line in table.titleLines { batch.warnings.add(.skipped, line: line, "skipped a line above the header") }
        var rows = table.reader
        switch table.layout {
        case .archive: return try CSVArchive.read(&table, into: &batch)
        case .sets: try readSets(&table, into: &batch)
        case .records(let map): try CSVRecords.read(&table, map: map, into: &batch)
        }
        // A row that this reader fails on is a row, which the table may have read by other rules.
        if case .success(nil) = Result(catching: { try rows.next() }) {
            throw ImportError(.noRows, line: table.headerLine)
        }
        try batch.requireSome("rows with a secret")
    }

    /// What to say of text that has rows of cells, but no header that we know. Its first row may be secrets, so no
    /// cell is quoted.
    static func refusal(of text: Bytes, choices: [ColumnChoice]) -> ImportError? {
        guard choices.isEmpty else { return ImportError(.noSuchColumn(choices.map(\.header))) }
        for delimiter in CSVReader.delimiters {
            var reader = CSVReader(Cursor(text), delimiter: delimiter)
            guard let first = try? reader.next(), first.cells.count > 1 else { continue }
            let map = ColumnMap(headers: Set(first.cells.map(\.asText.folded)), choices: [])
            return ImportError(.noColumn(for: map?.holdsSecrets == true ? "title" : "password"), line: first.line)
        }
        return nil
    }

    init?(_ text: Bytes, choices: [ColumnChoice] = []) {
        var cursor = Cursor(text)
        var above: [Int] = []
        while !cursor.isAtEnd, above.count <= Self.mostLinesAbove {
            let line = cursor.line
            let content = Bytes(cursor.takeLine().prefix(Self.longestHeader))
            guard content.contains(where: { $0.isASCIIAlphanumeric || !$0.isASCII }) else { continue }
            for delimiter in CSVReader.delimiters {
                var trial = CSVReader(Cursor(content), delimiter: delimiter)
                guard let cells = try? trial.next()?.cells, !cells.contains(where: Self.isAddress),
                    let layout = Self.layout(of: cells.map(\.asText.folded), choices: choices)
                else { continue }
                var headers = cells.map(\.asText.withoutPadding)
                while headers.last == "" { headers.removeLast() }
                self.layout = layout
                self.headers = headers
                headerLine = line
                titleLines = above
                reader = CSVReader(cursor, delimiter: delimiter)
                reader.trimsCells =
                    zip(content, content.dropFirst()).count { $0 == delimiter && $1 == .space }
                    >= headers.count - 1
                return
            }
            if !content.starts(with: "sep=".utf8) { above.append(line) }
        }
        return nil
    }

    /// The next row, with one cell for each header.
    mutating func next(warnings: inout Warnings) throws -> CSVReader.Row? {
        while let row = try reader.next() {
            if reader.delimiter == UInt8(ascii: "|"), Self.isMarkdownRule(row) { continue }
            let found = row.cells.count
            let expected = lastColumnRunsOn ? max(found, headers.count) : headers.count
            // Chrome leaves out the last cell of a login without a note. Any other short row may have shifted.
            let lacksNote = found == expected - 1 && headers.last?.folded.hasPrefix("note") == true
            guard found >= expected || lacksNote, row.cells.dropFirst(expected).allSatisfy({ $0.allSatisfy(\.isBlank) })
            else { throw ImportError(.cellCount(found: found, expected: expected), line: row.line) }
            let cells = lacksNote ? row.cells + [[]] : Array(row.cells.prefix(expected))
            guard zip(cells, headers).allSatisfy({ $0[...].withoutPadding.elementsEqual($1.utf8) }) else {
                return CSVReader.Row(cells: cells, line: row.line)
            }
            warnings.add(.skipped, line: row.line, "skipped a repeat of the header")
        }
        return nil
    }

    /// KeePass escapes with backslashes. A lone backslash shows that another program has saved the file since.
    mutating func takeBackslashEscapesIfUsed() {
        var cursor = reader.cursor
        guard cursor.sees("\"") else { return }
        while cursor.skip(past: "\\") {
            guard cursor.skip("\\") || cursor.skip("\"") else { return }
        }
        reader.takesBackslashEscapes = true
    }

    /// A name for the field that a column of no known meaning becomes.
    func label(ofColumn index: Int) -> String { headers[index].isEmpty ? "column \(index + 1)" : headers[index] }

    func text(of foldedHeader: String, in row: CSVReader.Row) -> String {
        headers.firstIndex { $0.folded == foldedHeader }.map { row.cells[$0].asText } ?? ""
    }

    /// A row with a URL or an e-mail address is data, even if "Login" and "secret" stand in it. Taken for a header,
    /// it would make a password the name of a field.
    private static func isAddress(_ cell: Bytes) -> Bool {
        let text = Bytes(cell[...].withoutPadding)
        let domain = text.drop { $0 != UInt8(ascii: "@") }
        return !text.contains(.space) && (text.holds("://") || (domain.count < text.count && Bytes(domain).holds(".")))
    }

    private static func isMarkdownRule(_ row: CSVReader.Row) -> Bool {
        row.cells.joined().allSatisfy { "-: ".utf8.contains($0) }
    }

    private static func layout(of names: [String], choices: [ColumnChoice]) -> Layout? {
        guard choices.isEmpty else { return ColumnMap(headers: Set(names), choices: choices).map(Layout.records) }
        if CSVArchive.columns.count(where: names.contains) >= CSVArchive.columns.count - 1 { return .archive }
        let fields = names.compactMap(SetFields.name(for:))
        if fields.contains("accessKeyId"), fields.contains("secretAccessKey") { return .sets }
        guard let map = ColumnMap(headers: Set(names), choices: []), map.holdsSecrets, map.namesItems else {
            return nil
        }
        return .records(map)
    }

    /// The IAM console's download, or a sheet of R2 sets.
    private static func readSets(_ table: inout CSVTable, into batch: inout Batch) throws {
        let ownNames = ["name": "name", "username": "username", "password": "password", "consoleloginlink": "url"]
        let keys = table.headers.indices.map { ownNames[table.headers[$0].folded] ?? table.label(ofColumn: $0) }
        var position = 0
        while let row = try table.next(warnings: &batch.warnings) {
            let fields = zip(keys, row.cells).filter { !$1.allSatisfy(\.isBlank) }.map { Field($0, $1) }
            var content = try SetFields.content(of: fields, line: row.line, batch: &batch)
            content.kind = SetFields.kind(of: content)
            try SetFields.requireKeys(in: content, item: "the row", line: row.line)
            let name = content.text("name") ?? content.text("username")
            content["name"] = nil
            if name == nil, content.kind == .r2 {
                try batch.addUnnamedSet(content, position: position, line: row.line)
            } else {
                try batch.add(content, suggesting: name?.withoutPadding ?? "aws", line: row.line)
            }
            position += 1
        }
    }
}
