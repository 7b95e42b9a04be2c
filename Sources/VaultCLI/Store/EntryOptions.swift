import VaultCore
import VaultText

/// The fields and metadata that the options of `add` and `set` give.
struct EntryOptions {
    static var field: Option { Option("field", value: "K=V", repeats: true, "Set a field") }
    static var fieldFile: Option { Option("field-file", value: "K=PATH", repeats: true, "Set a field from a file") }
    static var unset: Option { Option("unset", value: "FIELD", repeats: true, "Drop a field") }
    static var note: Option { Option("note", value: "TEXT", "A note") }
    static var owner: Option { Option("owner", value: "WHO", "Who answers for the secret") }
    static var tag: Option { Option("tag", value: "TAG", repeats: true, "Add a tag") }
    static var untag: Option { Option("untag", value: "TAG", repeats: true, "Drop a tag") }
    static var expires: Option {
        Option("expires", value: "WHEN", "A date such as 2027-03-01, a duration such as 90d, or never")
    }
    static var r2: Option { Option("r2", "The entry is an R2 credential set") }
    static var s3: Option { Option("s3", "The entry is an S3 credential set") }

    static var setFields: [(option: Option, field: String)] {
        [
            (Option("account-id", value: "ID", "The set's Cloudflare account"), "accountId"),
            (Option("access-key-id", value: "ID", "The set's access key id"), "accessKeyId"),
            (Option("bucket", value: "BUCKET", "The set's bucket"), "bucketName"),
            (Option("jurisdiction", value: "eu|fedramp|us", "The bucket's jurisdiction"), "jurisdiction"),
            (Option("endpoint", value: "URL", "The set's endpoint, where it is not the derived one"), "endpoint"),
            (Option("custom-domain", value: "DOMAIN", "The bucket's public domain"), "customDomain"),
            (Option("region", value: "REGION", "The set's region"), "region"),
        ]
    }

    static var all: [Option] {
        [field, fieldFile, note, owner, tag, expires, r2, s3] + setFields.map { $0.option } + ServiceOptions.options
    }

    var kind: Kind?
    /// Later ones win.
    var fields: [Field] = []
    /// One of the options that only a credential set takes.
    private(set) var setOption: String?
    private let service: ServiceOptions.Change?
    private var dropped: [String] = []
    private let texts: (note: String?, owner: String?, tags: [String], untags: [String])
    private(set) var expiry: Timestamp??

    init(_ arguments: Arguments, now: Timestamp) throws {
        try arguments.requireAtMostOne(of: [Self.r2, Self.s3])
        kind = arguments.has(Self.r2) ? .r2 : arguments.has(Self.s3) ? .s3 : nil
        service = try ServiceOptions.change(in: arguments)
        let tags = try [Self.tag, Self.untag].map {
            try arguments.texts($0).map { try Label.normalized($0, as: "a tag") }
        }
        texts = try (arguments.text(Self.note), arguments.text(Self.owner), tags[0], tags[1])
        for (option, name) in Self.setFields {
            guard let text = try arguments.text(option) else { continue }
            fields.append(Field(name, Bytes(text.trimmed.utf8)))
            setOption = option.name
        }
        try Limit.fields.check(arguments.values(Self.field).count + arguments.values(Self.fieldFile).count)
        for pair in arguments.values(Self.field) { fields.append(try Self.split(pair, of: Self.field, arguments)) }
        for pair in arguments.values(Self.fieldFile) {
            let given = try Self.split(pair, of: Self.fieldFile, arguments)
            fields.append(Field(given.name, try ValueInput.read(path: Arguments.text(given.value, as: "a path"))))
            try Limit.entryBytes.check(fields.reduce(0) { $0 + $1.value.count })
        }
        dropped = try arguments.texts(Self.unset).map(Label.fieldName)
        guard Set(fields.map(\.name) + dropped).count == fields.count + dropped.count else {
            throw arguments.usage("one field is named twice")
        }
        if let text = try arguments.text(Self.expires) { expiry = .some(try Self.expiry(text, now: now, arguments)) }
    }

    private static func split(_ pair: Bytes, of option: Option, _ arguments: Arguments) throws -> Field {
        guard let equals = pair.firstIndex(of: UInt8(ascii: "=")) else {
            throw arguments.usage("--\(option.name) takes \(option.value ?? "")")
        }
        let name = try Label.fieldName(Arguments.text(Bytes(pair[..<equals]), as: "a field name"))
        return Field(name, Bytes(pair[(equals + 1)...]))
    }

    private static func expiry(_ text: String, now: Timestamp, _ arguments: Arguments) throws(Failure) -> Timestamp? {
        if text == "never" || text.isEmpty { return nil }
        guard let time = Timestamp(iso: text) ?? Arguments.seconds(in: text).map({ now.adding(seconds: Int64($0)) })
        else {
            throw arguments.usage("--expires takes a date such as 2027-03-01, a duration such as 90d, or never")
        }
        return time
    }

    var declaresSetting: Bool { texts.tags.contains(Metadata.notSecretTag) }

    var changesFields: Bool { !fields.isEmpty || !dropped.isEmpty || kind != nil || service != nil }

    var changesMetadata: Bool {
        texts.note != nil || texts.owner != nil || !texts.tags.isEmpty || !texts.untags.isEmpty || expiry != nil
    }

    /// `stored`, or a new entry, with these options applied.
    func applied(to stored: Content?, of name: EntryName) throws -> Content {
        var content = stored ?? Content()
        content.kind = kind ?? content.kind
        for field in dropped {
            guard content[field] != nil else { throw VaultError.noField(field, in: name) }
            content[field] = nil
        }
        for field in fields { content.set(field) }
        if fields.contains(where: { $0.name == "endpoint" }) { try CredentialSet(content)?.requireS3Endpoint() }
        try service?.apply(to: &content)
        content.metadata.note = texts.note ?? content.metadata.note
        content.metadata.owner = texts.owner ?? content.metadata.owner
        content.metadata.tags = (content.metadata.tags + texts.tags).filter { !texts.untags.contains($0) }
        content.metadata.expires = expiry ?? content.metadata.expires
        return content
    }
}
