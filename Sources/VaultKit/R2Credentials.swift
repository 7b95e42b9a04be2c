import VaultCore
import VaultText

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// One set of credentials for Cloudflare R2, stored as an `r2` entry.
///
/// A set that was loaded also carries the entry's other fields, so saving it again loses none.
public struct R2Credentials: Sendable {
    private static let ownFields = [
        "accountId", "accessKeyId", "secretAccessKey", "bucketName", "id", "customDomain", "jurisdiction",
    ]

    /// In the clear.
    private var fields: [Field] = []
    /// Its name in the list that it was loaded from, which scripts may rely on.
    var listedName: String?

    var content: Content { Content(kind: .r2, fields: fields) }

    /// A new set.
    public init(
        accountId: String, accessKeyId: String, secretAccessKey: String, bucketName: String, id: String? = nil,
        customDomain: String? = nil, jurisdiction: String? = nil
    ) {
        self.accountId = accountId
        self.accessKeyId = accessKeyId
        self.secretAccessKey = secretAccessKey
        self.bucketName = bucketName
        self.id = id
        self.customDomain = customDomain
        self.jurisdiction = jurisdiction
    }

    /// Nil if one of the properties would not be text.
    init?(_ stored: Content) {
        for field in stored.fields where field.value.reduce(0, |) >= 0x80 && Self.ownFields.contains(field.name) {
            guard stored.text(field.name) != nil else { return nil }
        }
        fields = stored.fields
    }

    /// The Cloudflare account.
    public var accountId: String {
        get { self["accountId"] ?? "" }
        set { self["accountId"] = newValue }
    }

    /// The public half of the access key.
    public var accessKeyId: String {
        get { self["accessKeyId"] ?? "" }
        set { self["accessKeyId"] = newValue }
    }

    /// The secret half of the access key.
    public var secretAccessKey: String {
        get { self["secretAccessKey"] ?? "" }
        set { self["secretAccessKey"] = newValue }
    }

    /// Empty for a set that names no bucket.
    public var bucketName: String {
        get { self["bucketName"] ?? CredentialSet(content)?.bucketName ?? "" }
        set { self["bucketName"] = newValue.isEmpty ? nil : newValue }
    }

    /// The program's own identifier for the set. Legacy sets have a UUID.
    public var id: String? {
        get { self["id"] }
        set { self["id"] = newValue }
    }

    /// The domain that serves the bucket publicly.
    public var customDomain: String? {
        get { self["customDomain"] }
        set { self["customDomain"] = newValue }
    }

    /// Where the bucket must stay, such as `eu`.
    public var jurisdiction: String? {
        get { self["jurisdiction"] }
        set { self["jurisdiction"] = newValue }
    }

    /// The S3 endpoint: the entry's own if it stores one, without the bucket, else the account's. Nil if `accountId` or `jurisdiction`
    /// cannot be part of a host name.
    public var endpoint: URL? { CredentialSet(content)?.endpoint.flatMap { URL(string: $0) } }

    /// A legacy `null` reads as nil, and stays in the entry until the property changes.
    private subscript(name: String) -> String? {
        get {
            guard let field = fields.named(name) else { return nil }
            return field.isLiteral && field.value == Bytes("null".utf8)
                ? nil : String(ifUTF8: field.value)
        }
        set {
            guard newValue != self[name] else { return }
            var changed = content
            changed[name] = newValue.map { Bytes($0.utf8) }
            fields = changed.fields
        }
    }
}

extension R2Credentials: Hashable {
    /// Sets are equal if all their fields are, whatever entries they came from.
    public static func == (left: R2Credentials, right: R2Credentials) -> Bool { left.fields == right.fields }

    /// Hashes no secret.
    public func hash(into hasher: inout Hasher) { hasher.combine([accountId, bucketName]) }
}

extension R2Credentials: CustomStringConvertible, CustomReflectable {
    /// The account and the bucket, without the access key.
    public var description: String {
        "R2Credentials(accountId: \(accountId), bucketName: \(bucketName), secretAccessKey: <hidden>)"
    }

    /// Keeps the access key out of `dump` and of test failures too.
    public var customMirror: Mirror { Mirror(self, children: ["accountId": accountId, "bucketName": bucketName]) }
}

extension R2Credentials: Codable {
    private struct FieldName: CodingKey {
        let stringValue: String
        var intValue: Int? { nil }

        init(stringValue: String) { self.stringValue = stringValue }
        init?(intValue: Int) { nil }
    }

    /// Reads a legacy object. Of its other keys, those with text are kept.
    public init(from decoder: any Decoder) throws {
        let object = try decoder.container(keyedBy: FieldName.self)
        for name in Self.ownFields {
            let key = FieldName(stringValue: name)
            let isRequired = Kind.r2.requiredFields.contains(name)
            self[name] =
                isRequired
                ? try object.decode(String.self, forKey: key) : try object.decodeIfPresent(String.self, forKey: key)
        }
        for key in object.allKeys where !Self.ownFields.contains(key.stringValue) {
            self[key.stringValue] = try? object.decode(String.self, forKey: key)
        }
    }

    /// Writes a legacy object of the fields that are text, the secret included.
    public func encode(to encoder: any Encoder) throws {
        var object = encoder.container(keyedBy: FieldName.self)
        for field in fields where !field.isLiteral || Self.ownFields.contains(field.name) {
            try object.encodeIfPresent(self[field.name], forKey: FieldName(stringValue: field.name))
        }
    }
}
