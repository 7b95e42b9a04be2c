import VaultCore
import VaultEngine

/// A store for tests. It encodes, checks and fails as `SecretStore` does, but touches no file and asks for no
/// passphrase.
public final class InMemorySecretStore: SecretStoring {
    private let engine: Engine

    /// An empty store. `namespace` is for keys that have none, and for `deleteAll`.
    public init(namespace: String? = nil) { engine = Engine(MemoryStorage(), namespace: namespace) }

    /// Makes all of `body`'s changes, or none if it throws.
    public func transaction<Outcome>(_ body: (inout SecretTransaction) throws -> Outcome) throws -> Outcome {
        try engine.transaction(body)
    }

    /// Deletes every entry in the store's namespace. A store without one refuses.
    public func deleteAll() throws(SecretStoreError) { try engine.deleteAll() }

    /// From now on refuses keys that no registered catalog lists.
    public func register(_ catalog: SecretCatalog) throws(SecretStoreError) { try engine.register(catalog) }

    /// Does nothing, since there is no other copy.
    public func sync() throws(SecretStoreError) { try engine.sync() }
}

private final class MemoryStorage: Storage {
    private var entries: [Scope: [EntryName: Content]] = [:]

    func stored(_ name: EntryName, in scope: Scope) -> Stored { entries[scope]?[name].map(Stored.content) ?? .absent }

    func names(prefix: String, in scope: Scope) -> [EntryName] {
        entries[scope, default: [:]].keys.filter { $0.part(after: prefix) != nil }.sorted()
    }

    /// Nothing else writes here, so what was read still holds.
    func commit(_ changes: Changes, in scope: Scope, if condition: () throws(SecretStoreError) -> Bool) -> Bool {
        for change in changes { entries[scope, default: [:]][change.name] = change.content }
        return true
    }

    func unprotected(_ content: Content, of name: EntryName) -> Content { content }
    func protected(_ content: Content, of name: EntryName, over stored: Content?) -> Content { content }
    func refresh() {}
    func sync() {}
    func finish() -> [String] { [] }
}
