import VaultCore
import VaultCrypto
import VaultMigration
import VaultText

/// Whose list a token is in.
enum TokenHome: Hashable, Sendable {
    case account(String)
    /// The user to whom the managing token belongs.
    case user

    init?(_ text: String) {
        guard text == "user" || Token.isIdentifier(text) else { return nil }
        self = text == "user" ? .user : .account(text)
    }

    var text: String { if case .account(let id) = self { id } else { "user" } }
    var path: String { self == .user ? "/user/tokens" : "/accounts/\(text)/tokens" }
}

/// A token as the API describes it. Its id is the access key id of its set.
struct Token: Sendable {
    let id: String
    let name: String
    private let record: JSONValue

    init(_ record: JSONValue) throws(TokenError) {
        guard let id = record["id"]?.string, Self.isIdentifier(id) else { throw .notTheAPI }
        self.id = id
        self.record = record
        name = record["name"]?.string ?? ""
    }

    /// Ids come from the vault and go into paths, so nothing else may pass for one.
    static func isIdentifier(_ text: String) -> Bool { CredentialSet.isHex(Bytes(text.utf8), count: 32) }

    /// The secret access key that belongs to a token's value.
    static func secret(of value: Bytes) -> Bytes { Bytes(Hex.encode(Hash.sha256(value)).utf8) }

    /// Recognises a random secret without keeping it.
    static func fingerprint(of secret: Bytes) -> String { String(Hash.blake2b(secret).hex.prefix(32)) }

    var value: Bytes? { record["value"]?.bytes }
    var isOutOfUse: Bool { ["disabled", "expired"].contains(record["status"]?.string) }
    /// Only a manager of tokens can name one, so its mark is no writer's claim.
    var isMadeByVault: Bool { name.utf8.firstRange(of: TokenRequest.markStart.utf8) != nil }

    /// Any writer can put a token's id in a set. That must not let them copy or delete a token that is not for R2.
    func requireForR2() throws(TokenError) {
        let groups = record.items("policies").flatMap { $0.items("permission_groups") }.compactMap {
            $0["name"]?.string
        }
        let has = { (words: String) in groups.contains { $0.utf8.firstRange(of: words.utf8) != nil } }
        guard groups.isEmpty || has("R2"), !has("API Tokens") else { throw .notAnR2Token }
    }

    /// The request for a token that may do the same, and lasts as long from `now` as this one did.
    func successor(at now: Timestamp) throws(TokenError) -> TokenRequest {
        try requireForR2()
        guard record["status"]?.string != "disabled" else { throw .disabledToken }
        var request = TokenRequest(name: name, policies: try record.items("policies").map(Self.policy))
        guard !request.policies.isEmpty else { throw .notTheAPI }
        // The documentation and the SDK spell its keys differently, so it goes back as it came.
        request.condition = record["condition"].flatMap { $0.shape == .null ? nil : JSON($0) }
        request.notBefore = try time("not_before").flatMap { $0 > now ? $0 : nil }
        if let end = try time("expires_on") {
            request.expires = try time("issued_on").map { now.adding(seconds: end.seconds - $0.seconds) } ?? end
        }
        return request
    }

    private static func policy(_ policy: JSONValue) throws(TokenError) -> JSON {
        guard let effect = policy["effect"]?.string, let resources = policy["resources"] else { throw .notTheAPI }
        let groups = policy.items("permission_groups").map { $0["id"]?.string }
        guard !groups.contains(nil) else { throw .notTheAPI }
        return TokenRequest.policy(effect: effect, resources: JSON(resources), groups: groups.compactMap { $0 })
    }

    /// An expiry that cannot be read must not become none.
    private func time(_ key: String) throws(TokenError) -> Timestamp? {
        guard let text = record[key]?.string, !text.isEmpty else { return nil }
        guard let time = Timestamp(iso: text.prefix(19) + "Z") else { throw .notTheAPI }
        return time
    }
}

/// What a new token may do.
struct TokenRequest: Sendable {
    private static let longestName = 120
    fileprivate static let markStart = " (vault "

    let name: String
    let policies: [JSON]
    var condition: JSON?
    var notBefore: Timestamp?
    var expires: Timestamp?

    static func policy(effect: String, resources: JSON, groups: [String]) -> JSON {
        .object([
            ("effect", .string(effect)), ("resources", resources),
            ("permission_groups", .array(groups.map { .object([("id", .string($0))]) })),
        ])
    }

    /// The end of a token's name, by which the token of an attempt is found if its answer is lost.
    static func mark(of attempt: String) -> String { markStart + attempt + ")" }

    func body(attempt: String) -> JSON {
        let mark = Self.mark(of: attempt)
        let isMarked = name.suffix(mark.count).hasPrefix(Self.markStart)
        let stem = name.dropLast(isMarked ? mark.count : 0).unicodeScalars.prefix(Self.longestName - mark.count)
        var pairs: [(key: String, value: JSON)] = [
            ("name", .string(String(stem) + mark)), ("policies", .array(policies)),
        ]
        if let condition { pairs.append(("condition", condition)) }
        if let notBefore { pairs.append(("not_before", .string(notBefore.iso))) }
        if let expires { pairs.append(("expires_on", .string(expires.iso))) }
        return .object(pairs)
    }
}

extension JSONValue {
    /// The elements of the array under `key`.
    func items(_ key: String) -> [JSONValue] { self[key]?.children.map(\.value) ?? [] }
}

extension JSON {
    fileprivate init(_ value: JSONValue) { self = .literal(String(decoding: value.compactText, as: UTF8.self)) }
}
