import Dispatch

/// A store for asynchronous code. It runs on a Dispatch queue of its own, so Argon2id, the disk and the network never hold
/// up the cooperative pool. A call that has begun is not cancelled.
public actor AsyncSecretStore {
    private let store: any SecretStoring
    private nonisolated let executor = BlockingExecutor()

    /// Wraps a store that is open already, such as an `InMemorySecretStore`.
    public init(_ store: any SecretStoring) { self.store = store }

    /// Opens a vault as `SecretStore.open` does.
    public static func open(
        path: String? = nil, namespace: String? = nil, key: (any KeyProviding)? = nil,
        options: SecretStore.Options = SecretStore.Options()
    ) async throws(SecretStoreError) -> AsyncSecretStore {
        let opened: Result<SecretStore, SecretStoreError> = await withCheckedContinuation { continuation in
            DispatchQueue(label: "VaultKit.open").async {
                let result = Result { () throws(SecretStoreError) in
                    try SecretStore.open(path: path, namespace: namespace, key: key, options: options)
                }
                continuation.resume(returning: result)
            }
        }
        return AsyncSecretStore(try opened.get())
    }

    /// The store's own queue.
    public nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// The stored value. Nil means that there is no entry; every other failure throws.
    public func get<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) -> Value? { try store.get(key) }

    /// Whether there is an entry. It is not decoded, and no passphrase is asked for.
    public func contains<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) -> Bool { try store.contains(key) }

    /// Adds the entry or updates it.
    public func set<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        try store.set(value, for: key)
    }

    /// Adds the entry, or throws `alreadyExists`.
    public func add<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        try store.add(value, for: key)
    }

    /// Updates the entry, or throws `notFound`.
    public func update<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        try store.update(value, for: key)
    }

    /// Deletes the entry if there is one.
    public func delete<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) { try store.delete(key) }

    /// Deletes every entry in the store's namespace. A store without one refuses.
    public func deleteAll() throws(SecretStoreError) { try store.deleteAll() }

    /// Makes all of `body`'s changes in one write, or none if it throws. `body` may run more than once.
    public func transaction<Outcome: Sendable>(
        _ body: @Sendable (inout SecretTransaction) throws -> Outcome
    ) throws -> Outcome {
        try store.transaction(body)
    }

    /// From now on refuses keys that no registered catalog lists.
    public func register(_ catalog: SecretCatalog) throws(SecretStoreError) { try store.register(catalog) }

    /// Exchanges changes with the remote that `vault remote set` named.
    public func sync() throws(SecretStoreError) { try store.sync() }

    func perform<Outcome: Sendable>(
        _ body: @Sendable (inout SecretTransaction) throws -> Outcome
    ) throws(SecretStoreError) -> Outcome {
        try store.perform(body)
    }
}
