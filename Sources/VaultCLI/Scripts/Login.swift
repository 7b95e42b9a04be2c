import VaultCore
import VaultEngine

/// An entry that a credential helper found, in the clear. A change goes to the vault that it came from.
struct Login {
    let entry: NamedContent
    let scope: Scope

    init?(_ name: EntryName, in scope: Scope?, _ session: Session) throws(VaultError) {
        guard let found = try session.find(name, in: scope), let stored = try found.entry.current() else { return nil }
        (entry, self.scope) = (NamedContent(name, try session.unprotected(stored, of: name)), found.scope)
    }

    func remove(_ session: Session) throws(VaultError) {
        try session.update(scope) { draft throws(VaultError) in try draft.remove(entry.name) }
    }
}
