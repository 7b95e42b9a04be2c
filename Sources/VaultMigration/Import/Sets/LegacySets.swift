import VaultCore
import VaultText

/// The R2 Vault app's store: one set as a JSON object, or an array of them.
enum LegacySets {
    private static let coreFields = ["accountId", "accessKeyId", "secretAccessKey", "bucketName"]

    /// A set that lacks a field must still be seen as one, or it would turn into loose secrets without an error.
    /// Variables such as `AWS_ACCESS_KEY_ID` are not a set's keys: they belong to an environment.
    static func matches(_ root: JSONObject) -> Bool {
        if root.value.shape == .array {
            return root.value.isEmpty || root.value.children.contains { holdsKey($0.value) }
        }
        let spellings = coreFields.map(\.folded)
        let keys = root.members.lazy.filter { $0.value.shape != .object }.map(\.key)
        let found = Array(keys.filter { spellings.contains($0.folded) })
        if found.allSatisfy(isVariableName) { return false }
        return found.count >= 3 || (found.count == 2 && found.contains { $0 == "accountId" || $0 == "bucketName" })
    }

    private static func holdsKey(_ set: JSONValue) -> Bool {
        let names = JSONObject(set).members.compactMap { SetFields.name(for: $0.key) }
        return names.contains("accessKeyId") || names.contains("secretAccessKey")
            || (names.contains("accountId") && names.contains("bucketName"))
    }

    /// As `vault env --format json` writes it.
    private static func isVariableName(_ key: String) -> Bool {
        key.utf8.contains(UInt8(ascii: "_")) && !key.utf8.contains(where: \.isASCIILowercase)
    }

    static func read(_ root: JSONValue, into batch: inout Batch) throws {
        guard root.shape == .array else { return try read(set: root, position: 0, into: &batch) }
        var position = 0
        for (_, set) in root.children {
            try read(set: set, position: position, into: &batch)
            position += 1
        }
        if position == 0 { batch.warnings.add(.odd, "the list of sets is empty") }
    }

    private static func read(set: JSONValue, position: Int, into batch: inout Batch) throws {
        guard set.shape == .object else { throw set.error(.expected("an object as set \(position + 1)")) }
        var fields: [Field] = []
        for (key, value) in set.children {
            try checked(line: value.line, Limit.fields.check(fields.count + 1))
            fields.append(value.bytes.map { Field(key, $0) } ?? Field(key, value.compactText, isLiteral: true))
        }
        let content = try SetFields.content(of: fields, line: set.line, batch: &batch)
        try SetFields.requireKeys(in: content, item: "set \(position + 1)", line: set.line)
        try batch.addUnnamedSet(content, position: position, line: set.line)
    }
}
