import VaultCore
import VaultText

/// What the entries that someone could read before they lost access mean for R2.
package struct ExposedTokens: Sendable {
    /// The sets that `r2 rotate --exposed` takes.
    package fileprivate(set) var sets: [EntryName] = []
    /// Entries that hold a managing token, or look as if they do. With one, its holder can make keys at will.
    package fileprivate(set) var managers: [EntryName] = []
}

extension Store {
    /// No passphrase is asked for, so a protected entry is judged by its name and kind. `names` are the entries that one
    /// member knows, where not all that are exposed are meant.
    package func exposedTokens(among names: Set<EntryName>? = nil) throws -> ExposedTokens {
        let exposure = exposure
        var managers = Set(
            setup.variables[TokenAPI.defaultSource].map { [Token.fingerprint(of: Bytes($0.trimmed.utf8))] } ?? [])
        var exposed: [NamedContent] = []
        for scope in [Scope.local, .shared] {
            try forEach(in: scope) { encoded, _ in
                let entry = try encoded.decoded()
                guard let content = entry.heads.compactMap(\.content).last else { return }
                if content.protection == nil, let manager = try? TokenLedger(content).manager {
                    managers.insert(manager)
                }
                if scope == .shared, names?.contains(entry.name) ?? exposure.includes(entry) {
                    exposed.append(NamedContent(entry.name, content))
                }
            }
        }
        return ExposedTokens(
            sets: exposed.filter(\.content.isForR2).map(\.name),
            managers: exposed.filter { Self.isManager($0, known: managers) }.map(\.name))
    }

    private static func isManager(_ entry: NamedContent, known: Set<String>) -> Bool {
        let name = entry.name.text.lowercased().utf8
        if entry.content.kind == .secret, ["cloudflare", "token"].allSatisfy({ name.firstRange(of: $0.utf8) != nil }) {
            return true
        }
        return entry.content.fields.contains { field in
            known.contains(Token.fingerprint(of: Bytes(String(decoding: field.value, as: UTF8.self).trimmed.utf8)))
        }
    }
}

extension Content {
    var isForR2: Bool { kind == .r2 || text("endpoint").flatMap(R2Endpoint.init(url:)) != nil }
}
