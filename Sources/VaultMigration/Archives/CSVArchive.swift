import VaultCore
import VaultCrypto
import VaultText

/// The CSV export, both ways: a row for each field. Metadata has rows too, under names with a colon, which no field has.
enum CSVArchive {
    static let columns = ["name", "kind", "field", "value", "encoding"]

    static func write(_ entries: [NamedContent]) -> Bytes {
        var output = Bytes((columns.joined(separator: ",") + "\r\n").utf8)
        for entry in entries {
            for field in entry.content.fields + rows(for: entry.content.metadata) {
                // Line ends are converted by whatever handles text, so a CR travels as base64, like binary data.
                let isText =
                    !field.value.contains { $0 < .space && $0 != .lineFeed && $0 != .tab }
                    && String(ifUTF8: field.value) != nil
                let encoding = (field.isLiteral ? ["json"] : []) + (isText ? [] : ["base64"])
                let cells = [
                    Bytes(entry.name.text.utf8), Bytes(entry.content.kind.name.utf8), Bytes(field.name.utf8),
                    isText ? field.value : Bytes(Base64.encode(field.value).utf8),
                    Bytes(encoding.joined(separator: "+").utf8),
                ]
                output += cells.map(quoted).joined(separator: ",".utf8)
                output += "\r\n".utf8
            }
        }
        return output
    }

    /// The rows of an entry need not stand together, since a sheet may have been sorted.
    static func read(_ table: inout CSVTable, into batch: inout Batch) throws {
        let headers = table.headers.map(\.folded)
        if let missing = columns.first(where: { !headers.contains($0) }) {
            throw ImportError(.missingField("column '\(missing)'", item: "the header"), line: table.headerLine)
        }
        let order = columns.compactMap(headers.firstIndex)
        for index in headers.indices where !order.contains(index) {
            batch.warnings.add(.skipped, "skipped the column '\(table.label(ofColumn: index).asLabel)'")
        }
        var entries: [(name: String, content: Content, line: Int)] = []
        var places: [String: Int] = [:]
        while let row = try table.next(warnings: &batch.warnings) {
            let cells = order.map { unguarded(row.cells[$0]) }
            let name = cells[0].asText
            let kind = Kind(name: cells[1].asText)
            if let kind, places[name] == nil {
                try checked(line: row.line, Limit.entries.check(entries.count + 1))
                places[name] = entries.count
                entries.append((name, Content(kind: kind), row.line))
            }
            guard let place = places[name], entries[place].content.kind == kind else {
                throw ImportError(.expected("one kind for the entry: secret, r2 or s3"), line: row.line)
            }
            let field = try field(cells[2].asText, cells[3], encoding: cells[4].asText.folded, line: row.line)
            try apply(field, to: &entries[place].content, line: row.line)
        }
        for entry in entries { try batch.add(entry.content, named: entry.name, line: entry.line) }
    }

    private static func rows(for metadata: Metadata) -> [Field] {
        var texts = [(":note", metadata.note), (":owner", metadata.owner), (":expires", metadata.expires?.iso ?? "")]
        texts += metadata.tags.map { (":tag", $0) }
        texts.append((":position", metadata.position.map(String.init) ?? ""))
        return texts.filter { !$1.isEmpty }.map { Field($0, Bytes($1.utf8)) }
    }

    private static func field(_ name: String, _ cell: Bytes, encoding: String, line: Int) throws -> Field {
        if encoding.isEmpty || encoding == "json" { return Field(name, cell, isLiteral: !encoding.isEmpty) }
        guard encoding == "base64" || encoding == "json+base64".folded else {
            throw ImportError(.expected("json, base64, json+base64 or no encoding"), line: line)
        }
        guard let value = Base64.decode(cell) else { throw ImportError(.expected("base64 as the value"), line: line) }
        return Field(name, value, isLiteral: encoding != "base64")
    }

    private static func apply(_ field: Field, to content: inout Content, line: Int) throws {
        let before = content.metadata
        let isRepeat: Bool
        switch field.name {
        case ":note":
            content.metadata.note = field.value.asText
            isRepeat = !before.note.isEmpty
        case ":owner":
            content.metadata.owner = field.value.asText
            isRepeat = !before.owner.isEmpty
        case ":tag":
            try checked(line: line, Limit.tags.check(before.tags.count + 1))
            return content.metadata.tags.append(field.value.asText)
        case ":expires":
            guard let date = Timestamp(iso: field.value.asText.trimmed) else {
                throw ImportError(.expected("a date such as 2027-03-01"), line: line)
            }
            content.metadata.expires = date
            isRepeat = before.expires != nil
        case ":position":
            guard let position = UInt32(field.value.asText.trimmed) else {
                throw ImportError(.expected("a count as the position"), line: line)
            }
            content.metadata.position = position
            isRepeat = before.position != nil
        default: return try content.add(field, line: line)
        }
        guard !isRepeat else { throw ImportError(.repeated(field.name), line: line) }
    }

    private static func quoted(_ cell: Bytes) -> Bytes {
        let text = isFormula(cell[...]) ? [.apostrophe] + cell : cell
        guard text.contains(where: { $0.isASCIISpace || $0 == .quote || CSVReader.delimiters.contains($0) }) else {
            return text
        }
        var output: Bytes = [.quote]
        for byte in text {
            output.append(byte)
            if byte == .quote { output.append(byte) }
        }
        return output + [.quote]
    }

    private static func unguarded(_ cell: Bytes) -> Bytes {
        cell.first == .apostrophe && isFormula(cell.dropFirst()) ? Bytes(cell.dropFirst()) : cell
    }

    /// Whether a spreadsheet might compute the cell. Looking past apostrophes makes adding one reversible.
    private static func isFormula(_ cell: ArraySlice<UInt8>) -> Bool {
        let start = cell.drop { $0 == .apostrophe || $0.isASCIISpace }
        return "=+-@＝＋－＠".unicodeScalars.contains { start.starts(with: $0.utf8) }
    }
}
