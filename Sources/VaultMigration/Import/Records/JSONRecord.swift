import VaultCore
import VaultText

/// Walks one object of a JSON export, and hands each value to its record. What has no known role is kept as a field
/// that is named by its path, such as `card.number`.
struct JSONRecord {
    /// Where an address, a folder or a tag is an object, these keys hold it. Keeper's two are parts of one path.
    private static let payloadKeys = ["shared_folder", "folder", "uri", "url", "href", "name", "text"]
    private static let labelKeys = ["label", "fieldName", "title", "name", "key", "designation", "id"]
    private static let valueKeys = ["value", "data"]
    private static let typeKeys = ["designation", "purpose", "type"]

    private(set) var record: Record
    /// The labels of what was left out, for a warning.
    private(set) var leftOut: Set<String> = []
    private let map: ColumnMap?
    private let folders: FolderList

    init(_ record: Record, map: ColumnMap?, folders: FolderList = FolderList()) {
        self.record = record
        self.map = map
        self.folders = folders
    }

    /// Whether the members of this key count as the item's own.
    static func isContainer(_ foldedKey: String, in exporter: Exporter?) -> Bool {
        foldedKey == "login" || foldedKey == "credentials" || exporter?.containers.contains(foldedKey) == true
    }

    /// `path` is folded and whole. `label` is as the file spells it, without the containers.
    mutating func takeMembers(of object: JSONValue, path: String = "", label: String = "") throws {
        for (key, value) in object.children {
            let folded = key.folded
            let inner = label.isEmpty ? key : "\(label).\(key)"
            try checked(line: value.line, Limit.nameBytes.check(inner.utf8.count))
            if value.shape == .object, label.isEmpty, Self.isContainer(folded, in: map?.exporter) {
                try takeMembers(of: value, path: path + folded)
            } else {
                let meaning = map?[path + folded] ?? (label.isEmpty ? map?[folded] : nil)
                try take(value, path: path + folded, label: inner, as: meaning ?? .plainField)
            }
        }
    }

    /// A list of objects with a label and a value, sections that hold such lists, or one object of labels and values.
    mutating func takeCustomFields(_ value: JSONValue, label: String) throws {
        guard value.shape == .array else {
            guard value.shape == .object else { return try takeCustom(value, label: label, role: nil) }
            for (key, child) in value.children { try takeCustom(child, label: Self.withoutKeeperType(key), role: nil) }
            return
        }
        for (_, element) in value.children {
            let field = JSONObject(element)
            let own = Self.labelKeys.lazy.compactMap { field.text($0) }.first
            if let content = Self.valueKeys.lazy.compactMap({ field[$0] }).first {
                guard !field.says("deleted") else { continue }
                try takeCustom(content, label: own ?? label, role: role(of: field, label: own))
            } else if own != nil || field["sectionName"] != nil || field["fields"] != nil {
                for (key, list) in field.members where list.shape == .array { try takeCustomFields(list, label: key) }
            } else {
                try takeCustom(element, label: label, role: nil)
            }
        }
    }

    private mutating func take(_ value: JSONValue, path: String, label: String, as meaning: ColumnMap.Meaning) throws {
        switch (meaning.role, value.shape) {
        case (.bookkeeping, _): if map?.isKnownExport != true, !value.isEmpty { leftOut.insert(label) }
        case (.unkept, _): if !value.isEmpty { leftOut.insert(label) }
        case (.customFields, _): try takeCustomFields(value, label: label)
        case (_, .array):
            for (_, element) in value.children {
                try check(element: element, of: meaning.role)
                try take(element, path: path, label: label, as: meaning)
            }
        case (_, .object):
            let object = JSONObject(value)
            let parts = Self.payloadKeys.compactMap { object.text($0) }
            guard [.url, .folder, .tags].contains(meaning.role), let first = parts.first else {
                return try takeMembers(of: value, path: path, label: label)
            }
            let text = meaning.role == .folder ? parts.joined(separator: "/") : first
            try record.take(Bytes(text.utf8), label: label, as: meaning)
        case (.folderId, _):
            guard let id = value.scalar?.asText, !id.isEmpty else { return }
            guard let folder = folders.path(of: id) else {
                leftOut.insert(label)
                return
            }
            try record.take(Bytes(folder.utf8), label: label, as: ColumnMap.Meaning(role: .folder, rank: 0))
        default: try record.take(value.scalar ?? [], label: label, as: meaning)
        }
    }

    /// Each element of a list becomes a field, which would make nonsense of these.
    private func check(element: JSONValue, of role: ColumnRole) throws {
        if role == .password, element.shape == .number {
            throw element.error(.expected("the secret as text, not as a list of bytes; export it in another format"))
        }
        let object = JSONObject(element)
        if role == .field, object["password"] != nil, object.has(anyOf: "title", "name") {
            throw element.error(.expected("a list of items, not items inside items; export them as CSV"))
        }
    }

    private mutating func takeCustom(_ value: JSONValue, label: String, role: ColumnRole?) throws {
        try checked(line: value.line, Limit.nameBytes.check(label.utf8.count / 2))
        if let scalar = value.scalar { return try record.takeCustom(scalar, label: label, role: role) }
        // 1Password and Proton wrap a value in an object whose one key is its type.
        let isWrapper = Array(value.children.prefix(2)).count == 1
        for (key, child) in value.children {
            if isWrapper, key == "file", child["documentId"] != nil {
                leftOut.insert("\(label).file")
                continue
            }
            let inner = isWrapper || value.shape == .array ? label : "\(label).\(key)"
            try takeCustom(child, label: inner, role: isWrapper ? (key == "totp" ? .otp : role) : nil)
        }
    }

    private func role(of field: JSONObject, label: String?) -> ColumnRole? {
        let byType = Self.typeKeys.lazy.compactMap { field.text($0).flatMap(ColumnMap.role(ofLabel:)) }.first
        let trustsLabel = map?.exporter.quirks.contains(.labelsMeanNothing) == false
        return byType ?? (trustsLabel ? label.flatMap(ColumnMap.role(ofLabel:)) : nil)
    }

    /// Keeper writes `$TYPE`, `$TYPE:LABEL` or `$TYPE:LABEL:NUMBER`.
    private static func withoutKeeperType(_ key: String) -> String {
        guard key.hasPrefix("$") else { return key }
        let parts = key.dropFirst().split(separator: ":", omittingEmptySubsequences: false)
        return String(parts.count > 1 && !parts[1].isEmpty ? parts[1] : parts[0])
    }
}
