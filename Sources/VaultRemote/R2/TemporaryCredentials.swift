import VaultCore
import VaultCrypto
import VaultText

/// What a temporary credential may do, and for how long.
package struct Grant: Equatable, Sendable {
    package enum Permission: String, CaseIterable, Sendable {
        case objectReadOnly = "object-read-only"
        case objectReadWrite = "object-read-write"
        case adminReadOnly = "admin-read-only"
        case adminReadWrite = "admin-read-write"
    }

    package let seconds: Int64
    package let scope: Permission
    /// With none, the whole bucket.
    package let prefixes: [String]

    package init(seconds: Int64, scope: Permission, prefixes: [String] = []) throws(RemoteError) {
        try Lifetime.check(seconds)
        // An empty prefix is usually a shell variable that was not set, and it would open every object.
        guard !prefixes.contains("") else { throw .unusable(.emptyPath) }
        (self.seconds, self.scope, self.prefixes) = (seconds, scope, prefixes)
    }
}

/// A short-lived R2 set, signed here with its parent's secret. R2 first hears of it when it is used.
package struct TemporaryCredentials: Sendable {
    /// The new keys with the parent's public fields. Any other field may be a secret that outlives them.
    package let content: Content
    package let expiration: Timestamp

    package init(from parent: Content, grant: Grant, at time: Timestamp) throws(RemoteError) {
        guard let set = CredentialSet(parent), parent.kind == .r2 else { throw .unusable(.notR2) }
        guard set.sessionToken == nil else { throw .unusable(.alreadyTemporary) }
        let bucket = try Bucket(set)
        guard let name = bucket.name else { throw .unusable(.noBucket) }
        guard let account = set.accountId else { throw .unusable(.field("accountId")) }
        expiration = time.adding(seconds: grant.seconds)

        var claims: [(key: String, value: JSON)] = [
            ("bucket", .string(name)), ("scope", .string(grant.scope.rawValue)),
        ]
        if !grant.prefixes.isEmpty {
            claims.append(("paths", .object([("prefixPaths", .strings(grant.prefixes)), ("objectPaths", .array([]))])))
        }
        claims += [("sub", .string(account)), ("iss", .string(set.accessKeyId))]
        claims.append(("aud", .string(bucket.endpoint.authority)))
        claims += [("iat", .integer(Int(time.seconds))), ("exp", .integer(Int(expiration.seconds)))]
        let token = Self.webToken(.object(claims), key: set.secretAccessKey)

        var content = Content(kind: .r2, fields: parent.fields.filter(\.isPublic))
        content["accessKeyId"] = Bytes(set.accessKeyId.utf8)
        content["secretAccessKey"] = Bytes(Hex.encode(Hash.sha256(token)).utf8)
        content["sessionToken"] = Bytes(Base64.encode(Bytes("jwt/".utf8) + token).utf8)
        self.content = content
    }

    /// A JWT, signed with HS256.
    private static func webToken(_ claims: JSON, key: Bytes) -> Bytes {
        let header = JSON.object([("alg", .string("HS256")), ("typ", .string("JWT"))])
        let signed = [header, claims].map { Base64.encode($0.compact, .urlUnpadded) }.joined(separator: ".")
        return Bytes((signed + "." + Base64.encode(Hash.hmacSHA256(Bytes(signed.utf8), key: key), .urlUnpadded)).utf8)
    }
}
