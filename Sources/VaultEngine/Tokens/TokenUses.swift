import VaultCore
import VaultText

/// Which entries hold which token, in any form: as a set, or as a copy of its id, its secret or its value.
struct TokenUses: Sendable {
    /// Only values of these sizes can be a secret access key or a token.
    private static let secretSizes = 32...128

    /// By token id, and by fingerprint of a secret.
    private var entries: [String: Set<EntryName>] = [:]

    /// Of protected entries, only the sets are opened.
    init(_ store: Store, skipping unopened: [EntryName]) throws {
        try store.refresh()
        for scope in [Scope.local, .shared] {
            try store.forEach(in: scope) { encoded, _ in
                let entry = try encoded.decoded()
                for stored in entry.heads.compactMap(\.content) where stored.protection == nil || stored.kind != .secret
                {
                    guard stored.protection == nil || !unopened.contains(entry.name) else { continue }
                    add(try store.unprotected(stored, of: entry.name), of: entry.name)
                }
            }
        }
    }

    func entries(holding id: String, fingerprints: [String]) -> [EntryName] {
        Set(([id] + fingerprints).flatMap { entries[$0] ?? [] }).sorted()
    }

    private mutating func add(_ content: Content, of name: EntryName) {
        var keys = (try? TokenLedger(content).next).map { [$0.id] } ?? []
        for field in content.fields where !field.isBookkeeping {
            let ids = field.value.split { !$0.isASCIIHexDigit }.filter { $0.count == 32 }
            keys += ids.map { String(decoding: $0, as: UTF8.self) }
            guard Self.secretSizes.contains(field.value.count) else { continue }
            let value = Bytes(String(decoding: field.value, as: UTF8.self).trimmed.utf8)
            keys += [value, Token.secret(of: value)].map(Token.fingerprint)
        }
        for key in keys { entries[key, default: []].insert(name) }
    }
}
