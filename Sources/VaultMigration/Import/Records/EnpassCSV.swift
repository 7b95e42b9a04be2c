import VaultText

/// Enpass has no columns. A row is a title, then labels and values in turn, and a note if one cell is left over. A `*`
/// before a label marks a hidden field.
enum EnpassCSV {
    private static let rowsToJudgeBy = 20

    /// By its English labels, which a table has in its header alone.
    static func matches(_ text: Bytes) -> Bool {
        var reader = reader(text)
        var rows: [[Bytes]] = []
        while rows.count < rowsToJudgeBy, let row = try? reader.next() { rows.append(row.cells) }
        guard let first = rows.first, !isLegend(first) else { return !rows.isEmpty }
        let header = ColumnMap(headers: Set(first.map(\.asText.folded)), choices: [])
        guard header?.has(.title) != true || first.contains(Bytes("*Password".utf8)) else { return false }
        let logins = rows.filter(isLogin)
        if rows.count == 1 { return logins.joined().contains { $0.first == hiddenMark } }
        return Set(logins.map { $0.map(\.asText.folded) }).count > 1
    }

    static func read(_ text: Bytes, into batch: inout Batch) throws {
        var reader = reader(text)
        while let row = try reader.next() {
            guard !isLegend(row.cells) else { continue }
            var record = Record(line: row.line, exporter: Exporter())
            try record.take(row.cells[0], label: "title", as: ColumnMap.Meaning(role: .title, rank: 0))
            for (label, value) in fields(in: row.cells) {
                // With cells added at its end, a row's note would pass for the label of an empty field.
                guard !label.isEmpty || !value.isEmpty else {
                    throw ImportError(.expected("the row as Enpass wrote it, without added cells"), line: row.line)
                }
                try record.takeCustom(value, label: label, role: ColumnMap.role(ofLabel: label))
            }
            if row.cells.count.isMultiple(of: 2), let note = row.cells.last {
                try record.take(note, label: "note", as: ColumnMap.Meaning(role: .note, rank: 0))
            }
            try record.add(to: &batch)
        }
        try batch.requireSome("rows with a secret")
    }

    private static var hiddenMark: UInt8 { UInt8(ascii: "*") }

    private static func reader(_ text: Bytes) -> CSVReader { CSVReader(Cursor(text), delimiter: UInt8(ascii: ",")) }

    /// What Enpass 5 wrote above the rows.
    private static func isLegend(_ cells: [Bytes]) -> Bool {
        cells.prefix(4).map(\.asText) == ["Title", "Field", "Value", "Field"]
    }

    private static func isLogin(_ cells: [Bytes]) -> Bool {
        let labels = fields(in: cells).map(\.label)
        return labels.contains("Password") && Set(labels.compactMap(ColumnMap.role(ofLabel:))).count > 1
    }

    private static func fields(in cells: [Bytes]) -> [(label: String, value: Bytes)] {
        stride(from: 1, to: cells.count - 1, by: 2).map { (cells[$0].drop { $0 == hiddenMark }.asText, cells[$0 + 1]) }
    }
}
