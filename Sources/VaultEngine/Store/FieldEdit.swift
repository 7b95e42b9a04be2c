import VaultCore
import VaultCrypto
import VaultText

/// One field, taken out to be changed over some time and then put back.
package struct FieldEdit {
    package let name: EntryName
    private let field: String
    private let store: EntryStore
    private let scope: Scope
    /// The entry as it was when the edit began: as stored, and in the clear.
    private let stored: Content?
    private let opened: Content?

    /// Asks for a protected entry's passphrase.
    package init(_ target: Target, in scope: Scope, of store: EntryStore) throws {
        self.store = store
        self.scope = scope
        name = target.name
        stored = try store.find(name, in: scope)?.entry.current()
        field = target.field ?? stored?.kind.mainField ?? "value"
        if let stored, target.field == nil, stored[field] == nil { throw VaultError.noField(field, in: name) }
        opened = try stored.map { try store.unprotected($0, of: target.name) }
        if scope == .shared, try store.contains(name, in: .local) { store.notifier.tell(.hiddenByLocal(name)) }
    }

    package var original: Bytes { opened?[field] ?? [] }

    /// Returns where the value went: under `unsaved-edits/` if someone changed this field meanwhile.
    package func save(_ value: Bytes) throws -> EntryName {
        try store.transact(in: scope) { transaction in
            if try isFieldUnchanged(in: &transaction) {
                var content = try transaction.content(name) ?? Content()
                content[field] = value
                try transaction.put(content, at: name)
                return name
            }
            // The unsaved edit goes into the entry's own section, so that it has the same readers.
            let folder = try store.copy(scope).current()?.roster.layout.folder(holding: name).text ?? ""
            let spare = try EntryName(folder + "unsaved-edits/" + Hex.encode(Random.bytes(6)))
            var content = Content(value: value)
            content.metadata.note = "An edit of \(name):\(field)"
            try transaction.put(content, at: spare, protectedLike: stored, of: name)
            return spare
        }
    }

    /// Whether the edited field is as it was when the edit began. Other fields may have changed.
    private func isFieldUnchanged(in transaction: inout Transaction) throws -> Bool {
        let entry = try transaction.entry(name)
        guard entry?.status != .conflict, try entry?.current()?.protection == stored?.protection else { return false }
        let current = try transaction.content(name)
        return (current == nil) == (opened == nil) && current?[field] == opened?[field]
    }
}
