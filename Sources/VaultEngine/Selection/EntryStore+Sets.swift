import VaultCore

extension EntryStore {
    /// The credential sets that `selectors` pick or, without one, all of them. A NAME counts whatever its kind.
    package func setNames(_ selectors: [EntrySelector]) throws -> [EntryName] {
        let isSet = { (found: FoundEntry) in found.entry.heads.contains { $0.content?.kind ?? .secret != .secret } }
        guard !selectors.isEmpty else { return try entries().filter(isSet).map(\.entry.name) }
        var names = Set<EntryName>()
        for selector in selectors {
            if case .name(let text) = selector {
                names.insert(try EntryName(text))
                continue
            }
            let found = try select(selector).filter(isSet)
            guard !found.isEmpty else { return [] }
            names.formUnion(found.map(\.entry.name))
        }
        return names.sorted()
    }
}
