import VaultText

/// Keeper writes no header: folder, title, login, password, address, notes, shared folder, then labels and values.
enum KeeperCSV {
    static func read(_ text: Bytes, into batch: inout Batch) throws {
        let roles: [ColumnRole] = [.title, .username, .password, .url, .note]
        let fixedCount = roles.count + 2
        var reader = CSVReader(Cursor(text), delimiter: UInt8(ascii: ","))
        while let row = try reader.next() {
            guard row.cells.count >= fixedCount else {
                throw ImportError(.expected("the \(fixedCount) columns that Keeper writes"), line: row.line)
            }
            var record = Record(line: row.line, exporter: Exporter(quirks: [.backslashFolders]))
            let folder = row.cells[fixedCount - 1] + [.slash] + row.cells[0]
            for (role, cell) in zip([.folder] + roles, [folder] + row.cells.dropFirst()) {
                try record.take(cell, label: "", as: ColumnMap.Meaning(role: role, rank: 0))
            }
            var rest = row.cells.dropFirst(fixedCount)
            while let label = rest.popFirst() {
                guard let value = rest.popFirst() ?? (label.isEmpty ? [] : nil) else {
                    throw ImportError(.expected("a value for each custom field"), line: row.line)
                }
                try record.takeCustom(value, label: label.asText)
            }
            try record.add(to: &batch)
        }
        try batch.requireSome("rows with a secret")
    }
}
