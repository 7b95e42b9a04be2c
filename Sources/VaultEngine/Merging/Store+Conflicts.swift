import VaultCore

extension Store {
    /// The entries in conflict that `selector` picks or, without one, all of them.
    package func conflicts(_ selector: EntrySelector? = nil) throws -> [EntryName] {
        let all = try shared.vault.conflicts()
        guard let selector else { return all }
        let picked = Set(try select(selector, in: .shared).map(\.entry.name))
        return all.filter(picked.contains)
    }

    /// Settles all of them in one write.
    package func resolve(_ names: [EntryName], with resolution: Resolution) throws {
        try transact { transaction in for name in names { try transaction.resolve(name, with: resolution) } }
    }
}
