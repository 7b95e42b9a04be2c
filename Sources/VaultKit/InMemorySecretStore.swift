/// A store for tests. It encodes, checks and fails as `SecretStore` does, but touches no file and asks for no
/// passphrase.
public final class InMemorySecretStore: SecretStoring {
    private let adapter: StoreAdapter

    /// An empty store. `namespace` is for keys that have none, and for `deleteAll`.
    public init(namespace: String? = nil) { adapter = StoreAdapter(inMemoryWith: namespace) }

    /// Makes all of `body`'s changes, or none if it throws.
    public func transaction<Outcome>(_ body: (inout SecretTransaction) throws -> Outcome) throws -> Outcome {
        try adapter.transaction(body)
    }

    /// Deletes every entry in the store's namespace. A store without one refuses.
    public func deleteAll() throws(SecretStoreError) { try adapter.deleteAll() }

    /// From now on refuses keys that no registered catalog lists.
    public func register(_ catalog: SecretCatalog) throws(SecretStoreError) { try adapter.register(catalog) }

    /// Does nothing, since there is no other copy.
    public func sync() throws(SecretStoreError) { try adapter.sync() }
}
