import VaultCore
import VaultCrypto
import VaultEngine

/// One view of a store, and the changes to be made to it together. Reads see the changes made so far.
public struct SecretTransaction: ~Copyable {
    var changes: Transaction
    let namespace: String?
    private let registry: Registry?
    private let protectionCost: KDFCost?
    /// The entries changed so far, and whether each is to be protected.
    private var changed: [EntryName: Bool] = [:]

    init(_ changes: Transaction, namespace: String?, registry: Registry?, protectionCost: KDFCost?) {
        self.changes = changes
        self.namespace = namespace
        self.registry = registry
        self.protectionCost = protectionCost
    }

    /// The stored value. Nil means that there is no entry; every other failure throws.
    public mutating func get<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) -> Value? {
        try translating {
            let name = try entryName(of: key)
            let scope = try scope(reading: name, key.policy)
            if scope != key.policy.scope { changes.tellOfReplacement(by: name) }
            guard let content = try changes.content(name, in: scope) else { return nil }
            return try key.value(in: content, of: name)
        }
    }

    /// Whether there is an entry. It is not decoded, and no passphrase is asked for.
    public mutating func contains<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) -> Bool {
        try translating { try contains(entryName(of: key), policy: key.policy) }
    }

    /// Adds the entry or updates it.
    public mutating func set<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        try translating {
            let name = try changeableName(of: key)
            let content = try key.content(for: value, of: name, over: changes.content(name, in: key.policy.scope))
            try store(content, at: name, policy: key.policy)
        }
    }

    /// Adds the entry, or throws `alreadyExists`.
    public mutating func add<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        guard try !contains(key) else { throw .alreadyExists(name: try translating { try entryName(of: key).text }) }
        try set(value, for: key)
    }

    /// Updates the entry, or throws `notFound`.
    public mutating func update<Value>(_ value: Value, for key: SecretKey<Value>) throws(SecretStoreError) {
        guard try contains(key) else { throw .notFound(name: try translating { try entryName(of: key).text }) }
        try set(value, for: key)
    }

    /// Deletes the entry if there is one.
    public mutating func delete<Value>(_ key: SecretKey<Value>) throws(SecretStoreError) {
        try translating {
            let name = try changeableName(of: key)
            guard try changes.entry(name, in: key.policy.scope)?.current() != nil else { return }
            try store(nil, at: name, policy: key.policy)
        }
    }

    /// Nil content removes the entry. However often one is changed here, it gets one new version.
    mutating func store(_ content: Content?, at name: EntryName, policy: SecretPolicy = .shared) throws {
        guard changes.turn(to: policy.scope) else {
            throw SecretStoreError.invalidUse(
                reason: "one transaction cannot change both shared entries and this device's")
        }
        let protects = content != nil && (policy == .protected || changed[name] == true)
        let content = try content?.validated()
        if changed.updateValue(protects, forKey: name) != nil { try changes.discardChange(to: name) }
        if let content {
            try changes.put(
                content, at: name, protection: protects ? protectionCost.map { .protect($0) } ?? .keep : .keep)
        } else {
            try changes.remove(name)
        }
    }

    mutating func contains(_ name: EntryName, policy: SecretPolicy) throws -> Bool {
        try changes.contains(name, in: scope(reading: name, policy))
    }

    /// The namespace as the start of entries' names, or nothing.
    func folder() throws -> String { try namespace.map { try EntryName($0).text + "/" } ?? "" }

    private func entryName<Value>(of key: SecretKey<Value>) throws -> EntryName {
        let name = try EntryName(key.name, in: key.namespace ?? namespace)
        try registry?.require(key, named: name)
        return name
    }

    /// As on the command line, this machine's entry hides a shared one.
    private mutating func scope(reading name: EntryName, _ policy: SecretPolicy) throws -> Scope {
        try policy == .thisDeviceOnly || changes.contains(name, in: .local) ? .local : .shared
    }

    /// A write behind a local entry could not be read back, and might copy the local value to every member.
    private mutating func changeableName<Value>(of key: SecretKey<Value>) throws -> EntryName {
        let name = try entryName(of: key)
        guard try scope(reading: name, key.policy) == key.policy.scope else {
            throw SecretStoreError.hiddenByLocalEntry(name: name.text)
        }
        return name
    }
}
