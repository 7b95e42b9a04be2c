/// A place for typed secrets. Write code against this, and give it an `InMemorySecretStore` in tests.
///
/// Every other operation is a transaction, so a type of your own conforms by forwarding these four to a store.
public protocol SecretStoring: Sendable {
    /// Makes all of `body`'s changes in one write, or none if it throws.
    ///
    /// If another process changes something that `body` has read, `body` runs again, so it should have no other
    /// effects. The keys that it changes must all be `thisDeviceOnly`, or none of them.
    func transaction<Outcome>(_ body: (inout SecretTransaction) throws -> Outcome) throws -> Outcome

    /// Deletes every entry in the store's namespace, this device's too. A store without a namespace refuses.
    func deleteAll() throws(SecretStoreError)

    /// From now on refuses keys that no registered catalog lists. Throws, and registers nothing, on a duplicate.
    func register(_ catalog: SecretCatalog) throws(SecretStoreError)

    /// Exchanges changes with the remote that `vault remote set` named.
    func sync() throws(SecretStoreError)
}

extension SecretStoring {
    /// The stored value. Nil means that there is no entry; every other failure throws.
    public func get<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) -> Value? {
        try perform { try $0.get(key) }
    }

    /// Whether there is an entry. It is not decoded, and no passphrase is asked for.
    public func contains<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) -> Bool {
        try perform { try $0.contains(key) }
    }

    /// Adds the entry or updates it.
    public func set<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        try perform { try $0.set(value, for: key) }
    }

    /// Adds the entry, or throws `alreadyExists`.
    public func add<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        try perform { try $0.add(value, for: key) }
    }

    /// Updates the entry, or throws `notFound`.
    public func update<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        try perform { try $0.update(value, for: key) }
    }

    /// Deletes the entry if there is one. As after `vault rm`, its history stays until `vault rm --purge`.
    public func delete<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) {
        try perform { try $0.delete(key) }
    }

    /// A transaction whose body is the library's own. Only a store of the program's can throw another error.
    @inline(__always)
    func perform<Outcome>(_ body: (inout SecretTransaction) throws -> Outcome) throws(SecretStoreError) -> Outcome {
        try translating { try transaction(body) }
    }
}
