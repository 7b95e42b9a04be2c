/// Rows in aligned columns. Cells may be coloured; stored text must be made `printable` first.
struct Table {
    let rows: [[String]]

    init(_ rows: [[String]]) { self.rows = rows }

    var lines: [String] {
        let sizes = rows.map { $0.map(\.displayWidth) }
        var widths = [Int](repeating: 0, count: rows.map(\.count).max() ?? 0)
        // A row of one cell spans the table.
        for row in sizes where row.count > 1 {
            for (column, size) in row.enumerated() { widths[column] = max(widths[column], size) }
        }
        return zip(rows, sizes).map { row, sizes in
            let last = row.lastIndex { !$0.isEmpty } ?? 0
            return row.prefix(last + 1).enumerated().map { column, cell in
                column == last || widths[column] == 0
                    ? cell : cell + String(repeating: " ", count: widths[column] - sizes[column] + 2)
            }.joined()
        }
    }

    var text: String { lines.map { $0 + "\n" }.joined() }
}
