import VaultCore
import VaultEngine

/// One run of a transaction. It takes no lock on the file while the program's code, a passphrase callback or
/// Argon2id runs. Instead it notes what it read, and writes only if all of that still holds.
struct Attempt {
    private struct Change {
        let content: Content?
        let protects: Bool
    }

    private let storage: any Storage
    private var reads: [(name: EntryName, scope: Scope, found: Stored)] = []
    private var listings: [(prefix: String, scope: Scope, found: [EntryName])] = []
    private var changes: [EntryName: Change] = [:]
    private var changedScope: Scope?

    init(_ storage: any Storage) { self.storage = storage }

    var hasChanges: Bool { changedScope != nil }

    /// The entry as this attempt has it, without asking for a passphrase.
    mutating func stored(_ name: EntryName, in scope: Scope) throws(SecretStoreError) -> Stored {
        if scope == changedScope, let change = changes[name] { return change.content.map(Stored.content) ?? .absent }
        let found = try storage.stored(name, in: scope)
        reads.append((name, scope, found))
        return found
    }

    mutating func contains(_ name: EntryName, in scope: Scope) throws(SecretStoreError) -> Bool {
        try stored(name, in: scope) != .absent
    }

    /// The entry in the clear.
    mutating func content(_ name: EntryName, in scope: Scope) throws(SecretStoreError) -> Content? {
        switch try stored(name, in: scope) {
        case .absent: return nil
        case .content(let content): return try storage.unprotected(content, of: name)
        case .conflict: throw .inConflict(name: name.text)
        }
    }

    /// The names from before this attempt's changes.
    mutating func names(prefix: String, in scope: Scope) throws(SecretStoreError) -> [EntryName] {
        let found = try storage.names(prefix: prefix, in: scope)
        listings.append((prefix, scope, found))
        return found
    }

    mutating func put(
        _ content: Content, at name: EntryName, in scope: Scope, protecting: Bool = false
    ) throws(SecretStoreError) {
        let protects = protecting || changes[name]?.protects == true
        try record(Change(content: translated(content.validated()), protects: protects), at: name, in: scope)
    }

    mutating func remove(_ name: EntryName, in scope: Scope) throws(SecretStoreError) {
        switch try stored(name, in: scope) {
        case .absent: return
        case .content: try record(Change(content: nil, protects: false), at: name, in: scope)
        case .conflict: throw .inConflict(name: name.text)
        }
    }

    /// Returns false, with nothing written, if something that was read has changed since.
    func commit() throws(SecretStoreError) -> Bool {
        guard let scope = changedScope else { return true }
        var sealed: Changes = []
        for (name, change) in changes.sorted(by: { $0.key < $1.key }) {
            var earlier: Content?
            if case .content(let content) = try storage.stored(name, in: scope) { earlier = content }
            if let content = change.content, change.protects || earlier?.protection != nil {
                sealed.append((name, try storage.protected(content, of: name, over: earlier)))
            } else {
                sealed.append((name, change.content))
            }
        }
        return try storage.commit(sealed, in: scope, if: readsStillHold)
    }

    private mutating func record(_ change: Change, at name: EntryName, in scope: Scope) throws(SecretStoreError) {
        guard changedScope ?? scope == scope else {
            throw .invalidUse(reason: "one transaction cannot change both shared entries and this device's")
        }
        (changes[name], changedScope) = (change, scope)
    }

    private func readsStillHold() throws(SecretStoreError) -> Bool {
        for read in reads where try storage.stored(read.name, in: read.scope) != read.found { return false }
        for list in listings where try storage.names(prefix: list.prefix, in: list.scope) != list.found { return false }
        return true
    }
}
