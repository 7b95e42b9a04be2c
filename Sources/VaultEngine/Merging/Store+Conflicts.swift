import VaultCore

extension Store {
    /// The entries in conflict that `selector` picks or, without one, all of them.
    package func conflicts(_ selector: EntrySelector? = nil) throws -> [EntryName] {
        let all = try shared.vault.conflicts()
        guard let selector else { return all }
        let picked = Set(try select(selector, in: .shared).map(\.entry.name))
        return all.filter(picked.contains)
    }

    package func hasSettledGitMerge() throws -> Bool { try shared.hasSettledGitMerge() }

    /// Settles, in one write, those that the member may write, and returns them. With none, it says why they may not.
    package func resolve(_ names: [EntryName], with resolution: Resolution) throws -> [EntryName] {
        let access = member?.access
        let own = names.filter { access?.writes($0.text.utf8) == true }
        try transact { transaction in
            for name in own.isEmpty ? names : own { try transaction.resolve(name, with: resolution) }
        }
        return own
    }
}
