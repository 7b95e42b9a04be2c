import VaultCore
import VaultText

/// The CSV exports of password managers and browsers. Columns are known by their headers, not by who wrote them.
struct Logins {
    private enum Column: Hashable {
        case title, folder, group, note, tags, customFields
        case field(String)
        /// A yes or no, kept as a tag.
        case flag(String)
        /// The other tool's own records, which mean nothing here.
        case bookkeeping

        init?(folded header: String) {
            switch header {
            case "title", "name", "key": self = .title
            case "folder", "grouping", "collections": self = .folder
            case "group": self = .group
            case "password", "loginpassword", "value", "secret": self = .field("value")
            case "username", "loginusername", "user", "login": self = .field("username")
            case "url", "loginuri", "website": self = .field("url")
            case "totp", "logintotp", "otpauth", "otp": self = .field("otp")
            case "notes", "note", "extra": self = .note
            case "tags": self = .tags
            case "fields": self = .customFields
            case "favorite", "fav": self = .flag("favorite")
            case "archived": self = .flag("archived")
            case "icon", "lastmodified", "created", "type", "reprompt", "guid", "timecreated", "timelastused",
                "timepasswordchanged":
                self = .bookkeeping
            default: return nil
            }
        }
    }

    private var content = Content()
    private var title = ""
    private var folder = ""
    private var customFields = Bytes()

    static func matches(_ foldedHeaders: [String]) -> Bool {
        let columns = foldedHeaders.compactMap(Column.init(folded:))
        return columns.contains(.field("value"))
            && [.title, .field("url"), .field("username")].contains(where: columns.contains)
    }

    static func read(_ table: inout CSVTable, into batch: inout Batch) throws {
        let columns = try columns(of: table, batch: &batch)
        while let row = try table.next(warnings: &batch.warnings) {
            var login = Logins()
            for (column, cell) in zip(columns, row.cells) where !cell.isEmpty {
                try login.take(cell, from: column, line: row.line)
            }
            try login.add(to: &batch, line: row.line)
        }
    }

    private static func columns(of table: CSVTable, batch: inout Batch) throws -> [Column] {
        var columns: [Column] = []
        var seen = Set<Column>()
        var leftOut: [String] = []
        for (index, header) in table.headers.enumerated() {
            let column =
                Column(folded: header.folded)
                ?? .field(batch.fieldName(for: table.label(ofColumn: index), line: table.headerLine))
            if column == .bookkeeping {
                leftOut.append(header.asLabel)
            } else if !seen.insert(column).inserted {
                throw ImportError(.repeated("a column, under two names,"), line: table.headerLine)
            }
            columns.append(column)
        }
        if !leftOut.isEmpty { batch.warnings.add(.skipped, "skipped the columns \(leftOut.joined(separator: ", "))") }
        return columns
    }

    private mutating func take(_ cell: Bytes, from column: Column, line: Int) throws {
        switch column {
        case .title: title = cell[...].withoutPadding.asText
        case .folder: folder = cell[...].withoutPadding.asText
        // KeePassXC starts every path with the database's root group.
        case .group: folder = cell.drop { $0 != .slash }.dropFirst().withoutPadding.asText
        case .note: content.metadata.note = cell.asText
        case .tags:
            let tags = cell.split(maxSplits: Limit.tags.maximum) { ",;".utf8.contains($0) }
            content.metadata.tags += tags.map(\.asText.asLabel).filter { !$0.isEmpty }
        case .customFields: customFields = cell
        case .field(let name): try content.add(Field(name, cell), line: line)
        case .flag(let tag):
            if !["", "0", "false", "no"].contains(cell.asText.withoutPadding.lowercased()) {
                content.metadata.tags.append(tag)
            }
        case .bookkeeping: break
        }
    }

    private mutating func add(to batch: inout Batch, line: Int) throws {
        if !customFields.isEmpty { try addCustomFields(line: line) }
        // A note without a password is the secret itself, and must not be shown as notes are.
        if content["value"] == nil, !content.metadata.note.isEmpty {
            content["value"] = Bytes(content.metadata.note.utf8)
            content.metadata.note = ""
        }
        let leaf = title.isEmpty ? host ?? content.text("username") ?? "untitled" : title
        let name = folder.isEmpty ? leaf : "\(folder)/\(leaf)"
        guard !content.fields.isEmpty else {
            return batch.warnings.add(.skipped, line: line, "skipped '\(name.asLabel)', which holds nothing")
        }
        try batch.add(content, suggesting: name, line: line)
    }

    /// Bitwarden writes a `name: value` line for each. A cell that cannot be split so without doubt is kept whole.
    private mutating func addCustomFields(line: Int) throws {
        var split = content
        for text in customFields.split(
            separator: .lineFeed, maxSplits: Limit.fields.maximum, omittingEmptySubsequences: false)
        {
            guard let colon = text.firstIndex(of: .colon), text[colon...].starts(with: ": ".utf8),
                let name = try? Label.fieldName(text[..<colon].asText), name != "value",
                (try? split.add(Field(name, Bytes(text[colon...].dropFirst(2))), line: line)) != nil
            else { return try content.add(Field("fields", customFields), line: line) }
        }
        content = split
    }

    /// Without the scheme, the path, or a password that the URL may carry.
    private var host: String? {
        guard let url = content["url"] else { return nil }
        var cursor = Cursor(url)
        if !cursor.skip(past: "://") { cursor = Cursor(url) }
        return cursor.take { !"/?#".utf8.contains($0) }.split(separator: UInt8(ascii: "@")).last?.asText
    }
}
