import VaultCore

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
