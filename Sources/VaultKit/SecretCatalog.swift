import VaultCore

/// The keys that a program uses. Register it with a store to refuse all others, or ask it for a report.
public struct SecretCatalog: Sendable {
    struct Item: Sendable {
        let name: String
        let namespace: String?
        let type: ObjectIdentifier
        let typeName: String
        let owner: String?
        let description: String?
        let policy: SecretPolicy
    }

    private(set) var items: [Item] = []

    /// Lists keys of any types.
    public init<each Value: Codable & Sendable>(_ keys: repeat SecretKey<each Value>) {
        for key in repeat each keys { append(key) }
    }

    /// Lists one more key.
    public mutating func append<Value>(_ key: SecretKey<Value>) {
        items.append(
            Item(
                name: key.name, namespace: key.namespace, type: ObjectIdentifier(Value.self),
                typeName: SecretKey<Value>.typeName, owner: key.owner, description: key.description, policy: key.policy)
        )
    }

    /// Which of the keys `store` has an entry for. No value is decoded, and no passphrase is asked for.
    public func report(for store: some SecretStoring) throws(SecretStoreError) -> SecretReport {
        try store.perform { try report(in: &$0) }
    }

    /// Which of the keys `store` has an entry for. No value is decoded, and no passphrase is asked for.
    public func report(for store: AsyncSecretStore) async throws(SecretStoreError) -> SecretReport {
        try await store.perform { try report(in: &$0) }
    }

    private func report(in transaction: inout SecretTransaction) throws -> SecretReport {
        var rows: [SecretReport.Row] = []
        for item in items {
            let name = try EntryName(item.name, in: item.namespace ?? transaction.namespace)
            rows.append(
                SecretReport.Row(
                    name: name.text, type: item.typeName, owner: item.owner, description: item.description,
                    policy: item.policy, isPresent: try transaction.contains(name, policy: item.policy)))
        }
        return SecretReport(rows: rows.sorted { $0.name.precedesInBytes($1.name) })
    }
}

/// The catalogs that one store has registered.
struct Registry {
    private var items: [EntryName: SecretCatalog.Item] = [:]

    func adding(_ catalog: SecretCatalog, namespace: String?) throws -> Registry {
        var result = self
        for item in catalog.items {
            let name = try EntryName(item.name, in: item.namespace ?? namespace)
            guard result.items.updateValue(item, forKey: name) == nil else {
                throw SecretStoreError.duplicateKey(name: name.text)
            }
        }
        return result
    }

    /// The policy counts too, or a stray declaration could put a device's own secret in the shared file.
    func require<Value>(_ key: SecretKey<Value>, named name: EntryName) throws {
        guard let item = items[name], item.type == ObjectIdentifier(Value.self), item.policy == key.policy else {
            throw SecretStoreError.notInCatalog(name: name.text)
        }
    }
}
