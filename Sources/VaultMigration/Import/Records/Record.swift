import VaultCore
import VaultText

/// One item of a password manager, whatever the syntax that it came in, and the entry that it gives.
struct Record {
    private struct Cell {
        let label: String
        let meaning: ColumnMap.Meaning
        let value: Bytes
    }

    /// A rank that loses to every column.
    private static let customRank = 100
    /// The parameters of a one-time code, under the names that authenticator apps use.
    private static let otpParameters = [
        "algo": "algorithm", "algorithm": "algorithm", "digits": "digits", "period": "period", "timer": "period",
    ]

    let line: Int
    private let exporter: Exporter
    private var cells: [Cell] = []
    private var tags: [String] = []
    private var isDeleted = false

    init(line: Int, exporter: Exporter) {
        self.line = line
        self.exporter = exporter
    }

    mutating func take(_ value: Bytes, label: String, as meaning: ColumnMap.Meaning) throws {
        guard !value.isEmpty, !isMarker(value, meaning.role) else { return }
        if [.title, .password].contains(meaning.role), let tool = Encryptor(ofValue: value),
            tool.hidesValuesFromPrograms
        {
            throw ImportError(.encrypted(by: tool), line: line)
        }
        switch meaning.role {
        case .tags:
            let words = value.split(maxSplits: Limit.tags.maximum) { ",;".utf8.contains($0) }
            tags += words.map(\.asText.asLabel).filter { !$0.isEmpty }
        case .flag(let tag): if value.meansYes { tags.append(tag) }
        case .trash: if value.meansYes { isDeleted = true }
        case .state:
            guard let role = exporter.states[value.asText] else { return }
            try take(Bytes("yes".utf8), label: label, as: ColumnMap.Meaning(role: role, rank: 0))
        case .bookkeeping, .unkept: break
        default: cells.append(Cell(label: label, meaning: meaning, value: value))
        }
        // A title, a note and folders are cells too. The exact limits are checked on the entry.
        try checked(line: line, Limit.fields.check(cells.count / 2))
        try checked(line: line, Limit.tags.check(tags.count / 2))
    }

    /// A field that the user named. It takes `role` only where no column has it.
    mutating func takeCustom(_ value: Bytes, label: String, role: ColumnRole? = nil) throws {
        let role = value.starts(with: "otpauth://".utf8) ? .otp : role
        try take(value, label: label, as: ColumnMap.Meaning(role: role ?? .field, rank: Self.customRank))
    }

    mutating func markDeleted() { isDeleted = true }

    mutating func add(to batch: inout Batch) throws {
        let title = remove(.title)?[...].withoutPadding.asText ?? ""
        let folders = removeFolders()
        var content = try content(batch: &batch)
        let leaf = title.isEmpty ? content["url"].flatMap(Self.host) : title
        let name = (folders.prefix(1) + [leaf ?? content.text("username") ?? "untitled"]).joined(separator: "/")
        guard !isDeleted, !content.fields.isEmpty else {
            let reason = isDeleted ? "is in the recycle bin" : "holds nothing"
            return batch.warnings.add(.skipped, line: line, "skipped '\(name.asLabel)', which \(reason)")
        }
        if leaf == nil { batch.warnings.add(.changed, line: line, "'\(name.asLabel)' has no title of its own") }
        if folders.count > 1 {
            batch.warnings.add(.changed, line: line, "'\(name.asLabel)' is in several folders; the others are tags")
        }
        content.metadata.tags = tags + folders.dropFirst().map(\.asLabel)
        for field in content.fields {
            guard let doubt = doubt(about: field.value) else { continue }
            batch.warnings.add(.doubtful, line: line, "the field \(field.name) of '\(name.asLabel)' \(doubt)")
        }
        try batch.add(content, suggesting: name, line: line)
    }

    private mutating func content(batch: inout Batch) throws -> Content {
        var content = Content()
        for role in [ColumnRole.password, .username, .url, .otp] {
            if let name = role.fieldName { content[name] = remove(role) }
        }
        content["username"] = content["username"] ?? cells.first { $0.meaning.role == .email }?.value
        if content["value"] == nil, let key = cells.firstIndex(where: { $0.label.folded.hasSuffix("privatekey") }) {
            content["value"] = cells.remove(at: key).value
        }
        // People keep recovery codes in notes, and an entry's own note is shown. Without a password, it is the secret.
        content[content["value"] == nil ? "value" : "notes"] = remove(.note)
        for cell in cells {
            try content.addNumbered(Field(batch.fieldName(for: cell.label, line: line), cell.value), line: line)
        }
        if exporter.quirks.contains(.authenticator), content["otp"] == nil { content["otp"] = Self.otpURI(of: content) }
        return content
    }

    /// Takes out the best cell with this role, and any that only repeat it.
    private mutating func remove(_ role: ColumnRole) -> Bytes? {
        let best = cells.lazy.filter { $0.meaning.role == role }.min { $0.meaning.rank < $1.meaning.rank }
        cells.removeAll { $0.meaning.role == role && $0.value == best?.value }
        return best?.value
    }

    private mutating func removeFolders() -> [String] {
        let found = cells.filter { $0.meaning.role == .folder }.sorted { $0.meaning.rank < $1.meaning.rank }
        cells.removeAll { $0.meaning.role == .folder }
        let nestsWithBackslash = exporter.quirks.contains(.backslashFolders)
        var seen = Set<String>()
        return found.map { cell in
            let path = cell.value.map { nestsWithBackslash && $0 == .backslash ? .slash : $0 }
            return Bytes(path[...].withoutPadding.split(separator: .slash).joined(separator: [.slash])).asText
        }.filter { !$0.asLabel.isEmpty && seen.insert($0).inserted }
    }

    private func isMarker(_ value: Bytes, _ role: ColumnRole) -> Bool {
        guard exporter.quirks.contains(.lastPassMarkers) else { return false }
        return role == .url
            ? ["http://sn", "http://group", "http://"].contains(value.asText)
            : role == .folder && value.asText == "(none)"
    }

    private func doubt(about value: Bytes) -> String? {
        if value.holds("{REF:") || value.holds("{ref:") {
            return "is a KeePass reference, not the value that it stands for; copy that from KeePass"
        }
        if exporter.quirks.contains(.keePassPlaceholders),
            ["{USERNAME}", "{PASSWORD}", "{TITLE}", "{URL}", "{S:"].contains(where: value.holds)
        {
            return "holds a placeholder that KeePass would fill in"
        }
        if exporter.quirks.contains(.lastPassMarkers), ["&amp;", "&lt;", "&gt;"].contains(where: value.holds) {
            return "holds an HTML escape such as &amp;, which LastPass may have added"
        }
        return Encryptor(ofValue: value).map { "looks encrypted by \($0.rawValue)" } ?? StandIn(cell: value)?.rawValue
    }

    /// Without the scheme, the path, or a password that the URL may carry.
    private static func host(of url: Bytes) -> String? {
        var cursor = Cursor(url)
        if !cursor.skip(past: "://") { cursor = Cursor(url) }
        let authority = cursor.take { !"/?#".utf8.contains($0) }.split(separator: UInt8(ascii: "@")).last
        return authority?.prefix { $0 != UInt8(ascii: ",") }.asText
    }

    /// A bare seed would give codes by the defaults, which may be wrong for it.
    private static func otpURI(of content: Content) -> Bytes? {
        guard let seed = content["value"] else { return nil }
        let kind = content["type"] ?? content["tokenType"] ?? content["kind"] ?? Bytes("totp".utf8)
        let type = PercentEncoding.encode(kind.map(\.asciiLowercased))
        var uri = "otpauth://\(type)/?secret=\(PercentEncoding.encode(seed))"
        for field in content.fields {
            guard let parameter = otpParameters[field.name] else { continue }
            uri += "&\(parameter)=\(PercentEncoding.encode(field.value))"
        }
        return Bytes(uri.utf8)
    }
}

extension Bytes {
    /// A date counts, as in `archivedDate`.
    var meansYes: Bool { !["", "0", "false", "no"].contains(asText.withoutPadding.lowercased()) }
}
