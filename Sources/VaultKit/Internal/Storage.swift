import VaultCore
import VaultEngine

/// What a store has under one name.
enum Stored: Equatable {
    case absent
    /// Still protected, if it is.
    case content(Content)
    case conflict
}

/// Changes to one scope, ready to be written. Nil content removes the entry.
typealias Changes = [(name: EntryName, content: Content?)]

/// What sets the vault file and memory apart. It need not be thread-safe.
protocol Storage: AnyObject {
    /// Catches up with other processes. Between two calls, reads see one state.
    func refresh() throws(SecretStoreError)
    func stored(_ name: EntryName, in scope: Scope) throws(SecretStoreError) -> Stored
    func names(prefix: String, in scope: Scope) throws(SecretStoreError) -> [EntryName]
    func unprotected(_ content: Content, of name: EntryName) throws(SecretStoreError) -> Content
    /// `content` under the passphrase that `stored` has, or else under a new one.
    func protected(_ content: Content, of name: EntryName, over stored: Content?) throws(SecretStoreError) -> Content
    /// Writes if `condition` holds once every other writer is kept out, and returns whether it held.
    func commit(
        _ changes: Changes, in scope: Scope, if condition: () throws(SecretStoreError) -> Bool
    ) throws(SecretStoreError) -> Bool
    func sync() throws(SecretStoreError)
    /// Ends one call of the program's, and returns what to warn it about.
    func finish() -> [String]
}
