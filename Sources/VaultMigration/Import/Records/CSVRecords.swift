import VaultCore
import VaultText

/// The CSV exports of password managers and browsers, and sheets that people keep themselves.
enum CSVRecords {
    private struct Column {
        let label: String
        let header: String
        let meaning: ColumnMap.Meaning
    }

    private static let rootGroups: Set<String> = ["Root", "Passwords"]
    /// KeePass names it in the user's language.
    private static let recycleBins: Set<String> = [
        "Recycle Bin", "Papierkorb", "Corbeille", "Papelera", "Papelera de reciclaje", "Cestino", "Prullenbak",
        "Lixeira", "Kosz", "Корзина", "ゴミ箱", "ごみ箱", "回收站", "回收桶", "휴지통", "Papperskorg", "Papirkurv", "Roskakori", "Koš",
        "Lomtár", "Кошик", "Reciclagem",
    ]

    static func read(_ table: inout CSVTable, map: ColumnMap, into batch: inout Batch) throws {
        try map.check(line: table.headerLine, warnings: &batch.warnings)
        let columns = columns(of: table, map: map, batch: &batch)
        if map.exporter.quirks.contains(.backslashEscapes) { table.takeBackslashEscapesIfUsed() }
        table.lastColumnRunsOn = columns.last?.meaning.role == .customFields && map.isKnownExport
        let hasRootGroup = try hasRootGroup(table, columns: columns)
        let folders = map.exporter.quirks.contains(.folderRows) ? try folders(in: table) : nil
        while let row = try table.next(warnings: &batch.warnings) {
            var record = Record(line: row.line, exporter: map.exporter)
            if let folders {
                guard table.text(of: "type", in: row) != "group" else { continue }
                let path = folders.path(of: table.text(of: "groupid", in: row)) ?? ""
                try record.take(Bytes(path.utf8), label: "folder", as: ColumnMap.Meaning(role: .folder, rank: 0))
            }
            for (index, cell) in row.cells.enumerated() where !cell.isEmpty {
                try take(cell, from: columns[min(index, columns.count - 1)], hasRootGroup: hasRootGroup, into: &record)
            }
            try record.add(to: &batch)
        }
    }

    private static func columns(of table: CSVTable, map: ColumnMap, batch: inout Batch) -> [Column] {
        let columns = table.headers.enumerated().map { index, header in
            Column(
                label: batch.fieldName(for: table.label(ofColumn: index), line: table.headerLine),
                header: header.folded, meaning: map[header.folded] ?? .plainField)
        }
        let leftOut = columns.filter { [.bookkeeping, .unkept].contains($0.meaning.role) }.map(\.label)
        if !leftOut.isEmpty { batch.warnings.add(.skipped, "skipped the columns \(leftOut.joined(separator: ", "))") }
        return columns
    }

    private static func take(_ cell: Bytes, from column: Column, hasRootGroup: Bool, into record: inout Record) throws {
        switch (column.meaning.role, column.header) {
        case (.folder, "group"):
            let path = hasRootGroup ? cell.drop { $0 != .slash }.dropFirst() : cell[...]
            let outerGroups = cell.split(separator: .slash, maxSplits: 2).prefix(2)
            if outerGroups.contains(where: { recycleBins.contains($0.asText) }) { record.markDeleted() }
            try record.take(Bytes(path), label: column.label, as: column.meaning)
        case (.folder, "collections"):
            for name in cell.split(separator: UInt8(ascii: ","), maxSplits: Limit.tags.maximum) {
                try record.take(Bytes(name), label: column.label, as: column.meaning)
            }
        case (.customFields, _): try takeCustomFields(cell, label: column.label, into: &record)
        default: try record.take(cell, label: column.label, as: column.meaning)
        }
    }

    private static func folders(in table: CSVTable) throws -> FolderList {
        var table = table
        var ignored = Warnings()
        var folders = FolderList()
        while let row = try table.next(warnings: &ignored) {
            guard table.text(of: "type", in: row) == "group" else { continue }
            try folders.add(
                id: table.text(of: "groupid", in: row), name: table.text(of: "groupname", in: row),
                parent: table.text(of: "groupparent", in: row), line: row.line)
        }
        return folders
    }

    /// KeePassXC starts every path with the database's root group, whatever that is called. Others' groups are whole.
    private static func hasRootGroup(_ table: CSVTable, columns: [Column]) throws -> Bool {
        guard let index = columns.firstIndex(where: { $0.header == "group" }) else { return false }
        if columns.contains(where: { $0.header == "icon" }) { return true }
        var table = table
        var ignored = Warnings()
        var root: String?
        while let row = try table.next(warnings: &ignored) {
            let first = row.cells[index].prefix { $0 != .slash }.withoutPadding.asText
            if first.isEmpty { continue }
            guard first == root ?? first else { return false }
            root = first
        }
        return root.map(rootGroups.contains) == true
    }

    /// NordPass writes a JSON list, and Bitwarden a `name: value` line for each. Anything else is kept whole.
    private static func takeCustomFields(_ cell: Bytes, label: String, into record: inout Record) throws {
        if cell.first == UInt8(ascii: "["), let list = try? JSONValue.strict(cell) {
            var reader = JSONRecord(record, map: nil)
            try reader.takeCustomFields(list, label: label)
            record = reader.record
            return
        }
        var fields: [Field] = []
        for text in cell.split(separator: .lineFeed, maxSplits: Limit.fields.maximum, omittingEmptySubsequences: false)
        {
            guard let colon = text.firstIndex(of: .colon), text[colon...].starts(with: ": ".utf8),
                let name = try? Label.fieldName(text[..<colon].asText)
            else { return try record.takeCustom(cell, label: label) }
            fields.append(Field(name, Bytes(text[colon...].dropFirst(2))))
        }
        for field in fields { try record.takeCustom(field.value, label: field.name) }
    }
}
