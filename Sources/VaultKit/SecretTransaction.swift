import VaultCore
import VaultEngine

/// One view of a store, and the changes to be made to it together. Reads see the changes made so far.
public struct SecretTransaction: ~Copyable {
    var attempt: Attempt
    let namespace: String?
    let registry: Registry?

    /// The stored value. Nil means that there is no entry; every other failure throws.
    public mutating func get<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) -> Value? {
        let name = try entryName(of: key)
        guard let content = try attempt.content(name, in: scope(reading: name, key.policy)) else { return nil }
        return try key.value(in: content, of: name)
    }

    /// Whether there is an entry. It is not decoded, and no passphrase is asked for.
    public mutating func contains<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) -> Bool {
        try contains(entryName(of: key), policy: key.policy)
    }

    /// Adds the entry or updates it.
    public mutating func set<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        let (name, scope) = (try changeableName(of: key), key.policy.scope)
        let content = try key.content(for: value, of: name, over: attempt.content(name, in: scope))
        try attempt.put(content, at: name, in: scope, protecting: key.policy == .protected)
    }

    /// Adds the entry, or throws `alreadyExists`.
    public mutating func add<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        guard try !contains(key) else { throw .alreadyExists(name: try entryName(of: key).text) }
        try set(value, for: key)
    }

    /// Updates the entry, or throws `notFound`.
    public mutating func update<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        guard try contains(key) else { throw .notFound(name: try entryName(of: key).text) }
        try set(value, for: key)
    }

    /// Deletes the entry if there is one.
    public mutating func delete<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) {
        try attempt.remove(changeableName(of: key), in: key.policy.scope)
    }

    mutating func contains(_ name: EntryName, policy: SecretPolicy) throws(SecretStoreError) -> Bool {
        try attempt.contains(name, in: scope(reading: name, policy))
    }

    /// The namespace as the start of entries' names, or nothing.
    func folder() throws(SecretStoreError) -> String {
        guard let namespace else { return "" }
        return try EntryName(namespace, in: nil).text + "/"
    }

    private func entryName<Value>(of key: SecretKey<Value>) throws(SecretStoreError) -> EntryName {
        let name = try EntryName(key.name, in: key.namespace ?? namespace)
        try registry?.require(key, named: name)
        return name
    }

    /// As on the command line, this machine's entry hides a shared one.
    private mutating func scope(reading name: EntryName, _ policy: SecretPolicy) throws(SecretStoreError) -> Scope {
        guard policy != .thisDeviceOnly else { return .local }
        return try attempt.contains(name, in: .local) ? .local : .shared
    }

    /// A write behind a local entry could not be read back, and might copy the local value to every member.
    private mutating func changeableName<Value>(of key: SecretKey<Value>) throws(SecretStoreError) -> EntryName {
        let name = try entryName(of: key)
        guard try scope(reading: name, key.policy) == key.policy.scope else {
            throw .hiddenByLocalEntry(name: name.text)
        }
        return name
    }
}
