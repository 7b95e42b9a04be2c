import VaultCore
import VaultCrypto
import VaultText

/// The lossless export, both ways. Files of version 1 must stay readable: docs/format.md describes them.
enum JSONArchive {
    private static let formatName = "vault-export"
    private static let version = 1

    /// A protected entry stays sealed, so it needs no passphrase here and comes back protected.
    static func write(_ entries: [NamedContent]) -> Bytes {
        let head: [(key: String, value: JSON)] = [("format", .string(formatName)), ("version", .integer(version))]
        return JSON.object(head + [("entries", .array(entries.map(json)))]).pretty
    }

    static func matches(_ root: JSONObject) -> Bool {
        root.members.contains { $0.value.string == formatName && $0.key.folded == "format" }
    }

    static func read(_ root: JSONValue, into batch: inout Batch) throws {
        var parts = try Members(of: root)
        _ = parts.take("format")
        guard let number = parts.take("version")?.integer, number > 0 else { throw root.error(.expected("a version")) }
        guard number <= version else { throw ImportError(.newerExport(version: number)) }
        guard let list = parts.take("entries"), list.shape == .array else {
            throw root.error(.expected("a list of entries"))
        }
        parts.reportRest(to: &batch.warnings)
        for (_, entry) in list.children { try read(entry: entry, into: &batch) }
    }

    private static func json(_ entry: NamedContent) -> JSON {
        let content = entry.content
        let metadata = entry.content.metadata
        var pairs: [(key: String, value: JSON)] = [
            ("name", .string(entry.name.text)), ("kind", .string(content.kind.name)),
            ("fields", .object(content.fields.map { ($0.name, .bytes($0.value)) })),
        ]
        let literals = content.fields.filter(\.isLiteral).map(\.name)
        if !literals.isEmpty { pairs.append(("literal", .strings(literals))) }
        if !metadata.note.isEmpty { pairs.append(("note", .string(metadata.note))) }
        if !metadata.owner.isEmpty { pairs.append(("owner", .string(metadata.owner))) }
        if !metadata.tags.isEmpty { pairs.append(("tags", .strings(metadata.tags))) }
        if let expires = metadata.expires { pairs.append(("expires", .string(expires.iso))) }
        if let position = metadata.position { pairs.append(("position", .integer(Int(position)))) }
        if let protection = content.protection {
            let parameters: [(key: String, value: JSON)] = [
                ("salt", .string(Base64.encode(protection.salt))), ("passes", .integer(Int(protection.cost.passes))),
                ("kibibytes", .integer(Int(protection.cost.kibibytes))),
            ]
            pairs.append(("protection", .object(parameters)))
        }
        return .object(pairs)
    }

    private static func read(entry: JSONValue, into batch: inout Batch) throws {
        var parts = try Members(of: entry)
        guard let name = try parts.take("name", as: "text", \.string),
            let fields = try parts.take("fields", as: "an object", { $0.shape == .object ? $0 : nil })
        else { throw entry.error(.expected("an entry with a name and fields")) }
        var content = Content()
        content.kind = try parts.take("kind", as: "secret, r2 or s3") { $0.string.flatMap(Kind.init(name:)) } ?? .secret
        let literals = try parts.take("literal", as: "a list of names", strings) ?? []
        for (key, value) in fields.children {
            guard let bytes = value.bytes ?? value["base64"]?.bytes.flatMap({ Base64.decode($0) }) else {
                throw value.error(.expected("text or {\"base64\": …} as a field"))
            }
            try content.add(Field(key, bytes, isLiteral: literals.contains(key)), line: value.line)
        }
        guard literals.allSatisfy({ content[$0] != nil }) else {
            throw entry.error(.expected("only names of fields in \"literal\""))
        }
        content.metadata.note = try parts.take("note", as: "text", \.string) ?? ""
        content.metadata.owner = try parts.take("owner", as: "text", \.string) ?? ""
        content.metadata.tags = try parts.take("tags", as: "a list of names", strings) ?? []
        content.metadata.expires = try parts.take("expires", as: "a time in UTC, such as 2027-03-01T12:00:00Z,") {
            $0.string.flatMap(Timestamp.init(iso:))
        }
        content.metadata.position = try parts.take("position", as: "a count", count)
        content.protection = try parts.take("protection", as: "a salt and a cost within bounds", parameters)
        parts.reportRest(to: &batch.warnings)
        try batch.add(content, named: name, line: entry.line)
    }

    /// Stops one past the limit, which the entry is checked against later.
    private static func strings(_ list: JSONValue) -> [String]? {
        let items = list.children.prefix(Limit.tags.maximum + 1).map(\.value.string)
        return list.shape == .array && !items.contains(nil) ? items.compactMap { $0 } : nil
    }

    private static func count(_ value: JSONValue) -> UInt32? { value.integer.flatMap(UInt32.init(exactly:)) }

    private static func parameters(_ value: JSONValue) -> KDFParameters? {
        guard let salt = value["salt"]?.bytes.flatMap({ Base64.decode($0) }), salt.count == KDFParameters.saltSize,
            let passes = value["passes"].flatMap(count), let kibibytes = value["kibibytes"].flatMap(count),
            let cost = KDFCost(passes: passes, kibibytes: kibibytes)
        else { return nil }
        return KDFParameters(salt: salt, cost: cost)
    }
}

/// An object's members, taken one by one, so that those left over can be reported.
private struct Members {
    private var rest: [(key: String, value: JSONValue)] = []

    init(of object: JSONValue) throws {
        guard object.shape == .object else { throw object.error(.expected("an object")) }
        for (key, value) in object.children {
            try checked(line: value.line, Limit.fields.check(rest.count + 1))
            rest.append((key.folded, value))
        }
    }

    mutating func take(_ key: String) -> JSONValue? {
        rest.firstIndex { $0.key == key }.map { rest.remove(at: $0).value }
    }

    /// Nil if the member is absent or null, and an error if `convert` cannot read it.
    mutating func take<Value>(
        _ key: String, as wanted: String, _ convert: (JSONValue) -> Value?
    ) throws -> Value? {
        guard let value = take(key), value.shape != .null else { return nil }
        guard let converted = convert(value) else { throw value.error(.expected("\(wanted) for \"\(key)\"")) }
        return converted
    }

    func reportRest(to warnings: inout Warnings) {
        for (_, value) in rest {
            warnings.add(.skipped, line: value.line, "skipped a key that an export does not have")
        }
    }
}

extension Kind {
    init?(name: String) {
        guard let kind = Self.allCases.first(where: { $0.name == name.trimmed.lowercased() }) else { return nil }
        self = kind
    }
}
