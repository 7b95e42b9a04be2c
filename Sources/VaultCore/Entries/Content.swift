import VaultCrypto
import VaultText

package enum Kind: UInt8, CaseIterable, Sendable {
    case secret = 1
    case r2, s3

    package var name: String {
        switch self {
        case .secret: "secret"
        case .r2: "r2"
        case .s3: "s3"
        }
    }

    /// The field that a bare value goes to.
    package var mainField: String { self == .secret ? "value" : "secretAccessKey" }

    package var requiredFields: [String] {
        switch self {
        case .secret: []
        case .r2: ["accountId", "accessKeyId", "secretAccessKey"]
        case .s3: ["accessKeyId", "secretAccessKey"]
        }
    }
}

package struct Field: Equatable, Sendable, CustomStringConvertible, CustomReflectable {
    package let name: String
    package var value: Bytes
    /// The value is JSON text that a legacy set held unquoted (a number, say), and is exported that way again.
    package var isLiteral: Bool

    package init(_ name: String, _ value: Bytes, isLiteral: Bool = false) {
        self.name = name
        self.value = value
        self.isLiteral = isLiteral
    }

    /// Whether the field only says where or who. Such fields are shown, and are not masked, scanned for or audited.
    package var isPublic: Bool {
        switch name {
        case "accountId", "bucketName", "customDomain", "jurisdiction", "region", "id", "username", Self.serviceName:
            true
        case "endpoint", "url": URLText.passwordRange(in: value) == nil
        default: false
        }
    }

    package var description: String { "\(name)=<hidden>" }
    package var customMirror: Mirror { Mirror(self, children: ["name": name]) }
}

extension [Field] {
    package func named(_ name: String) -> Field? {
        indices.first { self[$0].name.hasSameBytes(as: name) }.map { self[$0] }
    }
}

package struct Metadata: Equatable, Sendable {
    /// Empty means none, here and for the owner.
    package var note = ""
    package var owner = ""
    package var tags: [String] = []
    package var expires: Timestamp?
    /// The place of a credential set in the list that it came from. The legacy store was ordered.
    package var position: UInt32?

    package init() {}
}

/// What one version of an entry holds.
package struct Content: Equatable, Sendable {
    package var kind: Kind
    /// In byte order of their names.
    package private(set) var fields: [Field] = []
    package var metadata: Metadata
    /// Set while every field's value is sealed under a passphrase of its own.
    package var protection: KDFParameters?

    /// Of two fields with one name, the later stays.
    package init(kind: Kind = .secret, fields: [Field] = [], metadata: Metadata = Metadata()) {
        self.kind = kind
        self.metadata = metadata
        self.fields.reserveCapacity(fields.count)
        for field in fields { set(field) }
    }

    /// `sorted` must be in byte order of its names, with none twice.
    init(kind: Kind, sorted: consuming [Field], metadata: consuming Metadata, protection: KDFParameters?) {
        self.kind = kind
        fields = sorted
        self.metadata = metadata
        self.protection = protection
    }

    package init(value: Bytes) { self.init(fields: [Field("value", value)]) }

    /// A stored field. Assigning nil drops it.
    package subscript(name: String) -> Bytes? {
        get { field(name)?.value }
        set {
            if let newValue { set(Field(name, newValue)) } else { fields.removeAll { $0.name.hasSameBytes(as: name) } }
        }
    }

    package func field(_ name: String) -> Field? { fields.named(name) }

    package func text(_ name: String) -> String? { self[name].flatMap { String(ifUTF8: $0) } }

    package mutating func set(_ field: Field) {
        let index = (fields.lastIndex { $0.name.precedesInBytes(field.name) } ?? -1) + 1
        if index < fields.count, fields[index].name.hasSameBytes(as: field.name) {
            fields[index] = field
        } else {
            fields.insert(field, at: index)
        }
    }

    /// A stored field, or a credential set's derived `endpoint` or `region`.
    package func value(of name: String) -> Bytes? {
        guard name == "endpoint" || name == "region" || name == "bucketName", let set = CredentialSet(self) else {
            return self[name]
        }
        let used = name == "region" ? set.region : name == "endpoint" ? set.endpoint : set.bucketName
        return used.map { Bytes($0.utf8) } ?? self[name]
    }

    /// Whether `value(of:)` gives something once the content is in the clear.
    package func provides(_ name: String) -> Bool {
        guard protection != nil, self[name] == nil else { return value(of: name) != nil }
        return (name == "region" && kind != .secret) || (name == "endpoint" && kind == .r2)
    }

    var byteCount: Int { fields.reduce(metadata.note.utf8.count) { $0 + $1.value.count } }

    /// Refuses a name that would show as another in a list, unless `entry` has it already.
    package func requireHonestNames(at name: EntryName, over entry: Entry?) throws(VaultError) {
        if entry == nil { try Label.requireHonestDisplay(name.text, as: "an entry name") }
        let stored = entry?.versions.last?.content
        for field in fields where stored?[field.name] == nil {
            try Label.requireHonestDisplay(field.name, as: "a field name")
        }
        for tag in metadata.tags where stored?.metadata.tags.contains(tag) != true {
            try Label.requireHonestDisplay(tag, as: "a tag")
        }
    }

    /// The content as a vault stores it: names in NFC, tags in order, and every limit checked.
    package func validated() throws(VaultError) -> Content {
        guard !fields.isEmpty else { throw .invalid(.noFields) }
        try Limit.fields.check(fields.count)
        try Limit.tags.check(metadata.tags.count)
        try Limit.noteBytes.check(metadata.note.utf8.count)
        let overhead = protection == nil ? 0 : Self.protectionOverhead
        try Limit.entryBytes.check(byteCount - overhead * fields.count)
        var result = self
        for field in fields {
            try Limit.valueBytes.check(field.value.count - overhead)
            let name = try Label.fieldName(field.name)
            guard !name.hasSameBytes(as: field.name) else { continue }
            guard result[name] == nil else { throw .invalid(.name("a field name", rule: "cannot be given twice")) }
            result[field.name] = nil
            result.set(Field(name, field.value, isLiteral: field.isLiteral))
        }
        for name in kind.requiredFields where result[name] == nil { throw .invalid(.missingField(name, kind)) }
        if !metadata.owner.isEmpty { result.metadata.owner = try Label.normalized(metadata.owner, as: "an owner") }
        result.metadata.tags = []
        for tag in metadata.tags {
            let tag = try Label.normalized(tag, as: "a tag")
            if !result.metadata.tags.contains(tag) { result.metadata.tags.append(tag) }
        }
        result.metadata.tags.sort { $0.precedesInBytes($1) }
        return result
    }
}

/// An entry's name with its content: what importers give, and what exporters and selectors take.
package struct NamedContent: Equatable, Sendable {
    package var name: EntryName
    package var content: Content

    package init(_ name: EntryName, _ content: Content) {
        self.name = name
        self.content = content
    }
}
