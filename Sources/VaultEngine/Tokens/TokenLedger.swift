import VaultCore
import VaultText

/// What a set remembers of its rotations, in fields of its own. Each step is written here before it is taken, so a run
/// that dies anywhere leaves enough for the next. A token has a field to itself, so that merges keep every one.
struct TokenLedger: Equatable, Sendable {
    /// A request for a token, named by the random word that ends the token's name.
    struct Attempt: Equatable, Sendable {
        let word: String
        let home: TokenHome
    }

    /// A key that has been made, and that the bucket has not accepted yet.
    struct NextKey: Equatable, Sendable {
        let id: String
        let secret: String
        let home: TokenHome
        /// Identifies the key that this one is to replace, and the members at the time. If either has changed, this key
        /// is not used.
        let basis: String
        let expires: Timestamp?
        /// The token itself, kept only where an `apiToken` field is to get it.
        let value: String?
    }

    struct Replaced: Equatable, Sendable {
        let home: TokenHome
        /// The fingerprint of its secret. Nil for a key that never was the current one.
        let fingerprint: String?
    }

    private enum Key: String { case attempt, abandoned, next, replaced, manager }
    private static let absent = "-"

    var attempt: Attempt?
    /// Attempts that may have made a token whose secret nobody has.
    var abandoned: [String: TokenHome] = [:]
    var next: NextKey?
    /// The tokens that wait for `revoke`, by id.
    var replaced: [String: Replaced] = [:]
    /// The fingerprint of the managing token, by which `member rm` knows its entry.
    var manager: String?

    /// `content` must be in the clear.
    init(_ content: Content) throws(TokenError) {
        for field in content.fields where field.isBookkeeping {
            guard read(field) else { throw .badRecord(field: field.name) }
        }
    }

    /// What may still be valid at Cloudflare and should not be. Field names are not sealed, so this and `isUnfinished` can
    /// be told of a protected entry as well.
    static func looseEnds(in content: Content) -> [String] {
        let keys = content.fields.compactMap { parts(of: $0)?.key }
        var ends: [String] = []
        if keys.contains(.replaced) { ends.append("a replaced token is valid until `vault r2 revoke`") }
        if keys.contains(.abandoned) { ends.append("an interrupted run may have left a token for `vault r2 revoke`") }
        if isUnfinished(content) { ends.append("a new key is on its way; run `vault r2 rotate` or `create` again") }
        return ends
    }

    static func isUnfinished(_ content: Content) -> Bool {
        content.fields.contains { [.attempt, .next].contains(parts(of: $0)?.key) }
    }

    /// Gives up what an earlier run began, and keeps its token in sight for `revoke`.
    mutating func setUnfinishedAside() {
        if let attempt { abandoned[attempt.word] = attempt.home }
        if let next { replaced[next.id] = Replaced(home: next.home, fingerprint: nil) }
        attempt = nil
        next = nil
    }

    func write(to content: inout Content) {
        for field in content.fields where field.isBookkeeping { content[field.name] = nil }
        func put(_ key: Key, of subject: String? = nil, _ words: String?...) {
            let name = Field.bookkeepingPrefix + key.rawValue + (subject.map { "." + $0 } ?? "")
            content[name] = Bytes(words.map { $0 ?? Self.absent }.joined(separator: " ").utf8)
        }
        if let attempt { put(.attempt, attempt.home.text, attempt.word) }
        for (word, home) in abandoned { put(.abandoned, of: word, home.text) }
        if let next { put(.next, next.home.text, next.id, next.secret, next.basis, next.expires?.iso, next.value) }
        for (id, token) in replaced { put(.replaced, of: id, token.home.text, token.fingerprint) }
        if let manager { put(.manager, manager) }
    }

    private static func parts(of field: Field) -> (key: Key, subject: String)? {
        guard field.isBookkeeping else { return nil }
        let parts = field.name.dropFirst(Field.bookkeepingPrefix.count).split(separator: ".", maxSplits: 1)
        return parts.first.flatMap { Key(rawValue: String($0)) }.map { ($0, parts.dropFirst().joined()) }
    }

    private mutating func read(_ field: Field) -> Bool {
        let words = String(decoding: field.value, as: UTF8.self).split(separator: " ").map(String.init)
        guard let (key, subject) = Self.parts(of: field), let first = words.first else { return false }
        let optional = { (word: String) in word == Self.absent ? nil : word }
        switch (key, TokenHome(first), words.count) {
        case (.manager, _, 1): manager = first
        case (.attempt, let home?, 2): attempt = Attempt(word: words[1], home: home)
        case (.abandoned, let home?, 1) where !subject.isEmpty: abandoned[subject] = home
        case (.next, let home?, 6) where Token.isIdentifier(words[1]):
            next = NextKey(
                id: words[1], secret: words[2], home: home, basis: words[3], expires: Timestamp(iso: words[4]),
                value: optional(words[5]))
        case (.replaced, let home?, 2) where Token.isIdentifier(subject):
            replaced[subject] = Replaced(home: home, fingerprint: optional(words[1]))
        default: return false
        }
        return true
    }
}
