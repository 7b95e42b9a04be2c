import VaultCore

/// A change to one entry, as `add` and `set` make it.
package struct EntryEdit {
    package enum Expectation: Sendable { case absent, present, either }

    package let name: EntryName
    package let scope: Scope
    package var expectation: Expectation
    package var protection = ProtectionChange.keep
    /// False for a change of metadata alone, which lies outside a protected entry's seal and needs no passphrase.
    package var changesFields = true
    /// The tag `not-secret` is meant for this very value.
    package var declaresSetting = false
    /// The credential set as its bucket accepted it. No other fields may be stored.
    package var checkedSet: Content?

    package init(_ name: EntryName, in scope: Scope, expecting expectation: Expectation) {
        self.name = name
        self.scope = scope
        self.expectation = expectation
    }

    fileprivate func requireExpected(_ stored: Content?) throws {
        if expectation == .absent, stored != nil { throw VaultError.entryExists(name) }
        if expectation == .present, stored == nil { throw VaultError.noEntry(name) }
    }
}

extension Store {
    /// What the entry holds, still sealed if it is protected. It fails as `save` would, before anything is typed.
    package func begin(_ edit: EntryEdit) throws -> Content? {
        try requireWriting(edit.name, in: edit.scope)
        let stored = try find(edit.name, in: edit.scope)?.entry.current()
        try edit.requireExpected(stored)
        return stored
    }

    /// Stores what `change` makes of the entry, in one write. `change` may run more than once.
    package func save(
        _ edit: EntryEdit, _ change: (Content?) throws -> Content
    ) throws -> (content: Content, isChanged: Bool) {
        try transact(in: edit.scope) { transaction in
            let needsPlaintext = edit.changesFields || edit.protection != .keep
            let stored = try needsPlaintext ? transaction.content(edit.name) : transaction.entry(edit.name)?.current()
            try edit.requireExpected(stored)
            let content = try change(stored)
            // Another writer may have changed a field during the check, and the bucket never saw that set.
            if let checked = edit.checkedSet, content.protection == nil, content.fields != checked.fields {
                throw VaultError.keptChanging(path: path)
            }
            let isChanged = try transaction.put(
                content, at: edit.name, protection: edit.protection, keepingTag: edit.declaresSetting)
            return (content, isChanged)
        }
    }
}
