import VaultText

/// An object's members, found once: each look-up in a `JSONValue` scans its text again.
struct JSONObject {
    let value: JSONValue
    /// Empty for any other shape.
    private(set) var members: [(key: String, value: JSONValue)] = []

    init(_ value: JSONValue) {
        self.value = value
        if value.shape == .object { members = Array(value.children) }
    }

    subscript(key: String) -> JSONValue? { members.first { $0.key.hasSameBytes(as: key) }?.value }

    /// Nil unless the member is a scalar that is not empty.
    func text(_ key: String) -> String? { self[key]?.scalar.flatMap { $0.isEmpty ? nil : $0.asText } }

    /// Whether the member is true, in JSON or as the text that YAML gives.
    func says(_ key: String) -> Bool { ["true", "1"].contains(text(key)?.lowercased()) }

    func has(anyOf keys: String...) -> Bool { keys.contains { self[$0] != nil } }
}

extension JSONValue {
    /// A string's text, or a number or a boolean as it is spelled.
    var scalar: Bytes? { shape == .number || shape == .bool ? Bytes(source[range]) : bytes }

    var isEmpty: Bool { scalar?.isEmpty ?? !children.contains { _ in true } }
}
