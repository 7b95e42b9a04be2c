import VaultCore
import VaultText

/// An object of keys and values, as sops, Doppler and AWS Secrets Manager print. Nesting becomes folders.
enum FlatJSON {
    /// `isGuess` says that the user did not ask for flattening, so what may be something else is pointed out.
    static func read(_ root: JSONValue, isGuess: Bool, into batch: inout Batch) throws {
        guard root.shape == .object else { throw root.error(.expected("an object of names and values")) }
        try readChildren(of: root, named: nil, isGuess: isGuess, into: &batch)
        try batch.requireSome("values")
    }

    static func read(_ value: JSONValue, named name: String, isGuess: Bool, into batch: inout Batch) throws {
        if let scalar = value.scalar {
            if isGuess, scalar.starts(with: "${".utf8), scalar.last == UInt8(ascii: "}") {
                batch.warnings.add(.doubtful, line: value.line, "'\(name.asLabel)' \(StandIn.reference.rawValue)")
            }
            return try batch.add(value: scalar, named: name, line: value.line)
        }
        // A long key must not be copied for each value below it.
        try checked(line: value.line, Limit.nameBytes.check(name.utf8.count))
        guard !value.isEmpty else {
            let state = value.shape == .null ? "null" : "empty"
            return batch.warnings.add(.skipped, line: value.line, "skipped '\(name.asLabel)', which is \(state)")
        }
        if isGuess, Encryptor.isEnvelope(JSONObject(value)) { throw value.error(.encrypted(by: .unknown)) }
        try readChildren(of: value, named: name, isGuess: isGuess, into: &batch)
    }

    private static func readChildren(of parent: JSONValue, named name: String?, isGuess: Bool, into batch: inout Batch)
        throws
    {
        var mayWarn = isGuess
        for (key, child) in parent.children {
            if mayWarn, losesItsName(child, under: key, isInList: parent.shape == .array) {
                mayWarn = false
                batch.warnings.add(
                    .doubtful, line: parent.line,
                    "the items of \(name.map { "'\($0.asLabel)'" } ?? "the file") are stored under their numbers; if "
                        + "they are logins, give --column or export them as CSV, and if not, --format flat-json says so"
                )
            }
            try read(child, named: name.map { "\($0)/\(key)" } ?? key, isGuess: isGuess, into: &batch)
        }
    }

    /// Warns of names that the user would not recognise, such as `items/3/password`, a UUID, or `environment/0` for
    /// Compose's `- NAME=value`.
    private static func losesItsName(_ item: JSONValue, under key: String, isInList: Bool) -> Bool {
        guard item.shape == .object || item.shape == .array else {
            let text = isInList ? item.bytes ?? [] : []
            let rest = text.drop { $0.isVariableNamePart && !$0.isASCIILowercase }
            return rest.count < text.count && rest.first == .equalsSign
        }
        return isInList || (key.utf8.count >= 32 && key.allSatisfy { $0.isHexDigit || "{-}".contains($0) })
    }
}
