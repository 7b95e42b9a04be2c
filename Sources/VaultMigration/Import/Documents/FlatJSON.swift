import VaultCore

/// An object of keys and values, as sops, Doppler and AWS Secrets Manager print. Nesting becomes folders.
enum FlatJSON {
    static func read(_ root: JSONValue, warnsOfLists: Bool = false, into batch: inout Batch) throws {
        guard root.shape == .object else { throw root.error(.expected("an object of names and values")) }
        for (key, value) in root.children { try read(value, named: key, warnsOfLists: warnsOfLists, into: &batch) }
        try batch.requireSome("values")
    }

    /// A list of objects may be an export that we do not know, whose owner would not know `items/3/password`.
    static func read(_ value: JSONValue, named name: String, warnsOfLists: Bool, into batch: inout Batch) throws {
        if let scalar = value.scalar { return try batch.add(value: scalar, named: name, line: value.line) }
        // A long key must not be copied for each value below it.
        try checked(line: value.line, Limit.nameBytes.check(name.utf8.count))
        var isEmpty = true
        var warnsOfLists = warnsOfLists
        for (key, child) in value.children {
            if warnsOfLists, value.shape == .array, child.shape == .object || child.shape == .array {
                warnsOfLists = false
                batch.warnings.add(
                    .doubtful, line: value.line,
                    "the items of '\(name.asLabel)' are stored under their numbers; if they are logins, give --column "
                        + "or export them as CSV, and if not, --format flat-json says so")
            }
            isEmpty = false
            try read(child, named: "\(name)/\(key)", warnsOfLists: warnsOfLists, into: &batch)
        }
        guard isEmpty else { return }
        let state = value.shape == .null ? "null" : "empty"
        batch.warnings.add(.skipped, line: value.line, "skipped '\(name.asLabel)', which is \(state)")
    }
}
