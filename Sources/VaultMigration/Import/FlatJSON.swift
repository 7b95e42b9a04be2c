import VaultCore

/// An object of keys and values, as sops, Doppler and AWS Secrets Manager print. Nesting becomes folders.
enum FlatJSON {
    static func read(_ root: JSONValue, into batch: inout Batch) throws {
        guard root.shape == .object else { throw root.error(.expected("an object of names and values")) }
        guard root["sops"]?["mac"] == nil else { throw ImportError(.encrypted(by: "sops")) }
        for (key, value) in root.children { try read(value, named: key, into: &batch) }
        try batch.requireSome("values")
    }

    private static func read(_ value: JSONValue, named name: String, into batch: inout Batch) throws {
        switch value.shape {
        case .string, .number, .bool:
            try batch.add(Content(value: value.bytes ?? value.compactText), named: name, line: value.line)
        case .null:
            batch.warnings.add(.skipped, line: value.line, "skipped '\(name.asLabel)', which is null")
        case .object, .array:
            // A long key must not be copied for each value below it.
            try checked(line: value.line, Limit.nameBytes.check(name.utf8.count))
            var isEmpty = true
            for (key, child) in value.children {
                isEmpty = false
                try read(child, named: "\(name)/\(key)", into: &batch)
            }
            if isEmpty { batch.warnings.add(.skipped, line: value.line, "skipped '\(name.asLabel)', which is empty") }
        }
    }
}
