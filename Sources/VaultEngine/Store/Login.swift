import VaultCore

extension Store {
    /// The vault for the logins of git and Docker: the one that the user names, else the personal one. They run a helper in
    /// any folder, and a personal token must not land in the vault of the project that happens to be there.
    package static func forLogins(_ setup: Setup) throws -> Store {
        var setup = setup
        setup.vaultPath = try setup.newVaultPath(nil)
        return try Store(setup)
    }

    /// As `forLogins`, where a missing vault only means that there is no login.
    package static func forLoginsIfAny(_ setup: Setup) throws -> Store? {
        do { return try forLogins(setup) } catch VaultError.noVault { return nil }
    }
}

/// An entry that a credential helper found, in the clear. A change goes to the vault that it came from.
package struct Login {
    package let entry: NamedContent
    package let scope: Scope

    package init?(_ name: EntryName, in scope: Scope?, _ store: EntryStore) throws {
        guard let found = try store.find(name, in: scope), let stored = try found.entry.current() else { return nil }
        entry = NamedContent(name, try store.unprotected(stored, of: name))
        self.scope = found.scope
    }

    package func remove(_ store: EntryStore) throws { try store.transact(in: scope) { try $0.remove(entry.name) } }
}
