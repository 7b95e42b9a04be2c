import VaultCore
import VaultEngine
import VaultSystem

/// Everything that the stores have in common, so that the one for tests cannot behave differently.
final class Engine: @unchecked Sendable {
    private let namespace: String?
    private let warn: (@Sendable (String) -> Void)?
    /// Guards everything below.
    private let lock = RecursiveLock()
    private let storage: any Storage
    private var registry: Registry?
    /// Above 1 while a transaction's body or a callback is itself calling the store.
    private var depth = 0

    init(_ storage: any Storage, namespace: String?, warn: (@Sendable (String) -> Void)? = nil) {
        (self.storage, self.namespace, self.warn) = (storage, namespace, warn)
    }

    func transaction<Outcome>(_ body: (inout SecretTransaction) throws -> Outcome) throws -> Outcome {
        try operation { try repeatUntilCommitted(body) }
    }

    func deleteAll() throws(SecretStoreError) {
        guard let namespace else {
            throw .invalidUse(reason: "deleteAll needs a store with a namespace, or it would empty the whole vault")
        }
        let prefix = try EntryName(namespace, in: nil).text + "/"
        try operation { () throws(SecretStoreError) in
            try requireOutermost()
            for scope in [Scope.shared, .local] {
                var attempt: Attempt
                repeat {
                    try storage.refresh()
                    attempt = Attempt(storage)
                    for name in try attempt.names(prefix: prefix, in: scope) { try attempt.remove(name, in: scope) }
                } while try !attempt.commit()
            }
        }
    }

    func register(_ catalog: SecretCatalog) throws(SecretStoreError) {
        try lock.holding { () throws(SecretStoreError) in
            registry = try (registry ?? Registry()).adding(catalog, namespace: namespace)
        }
    }

    func sync() throws(SecretStoreError) {
        try operation { () throws(SecretStoreError) in
            try requireOutermost()
            try storage.sync()
        }
    }

    /// An attempt fails only because another writer's succeeded, so the writers together always get on.
    private func repeatUntilCommitted<Outcome>(_ body: (inout SecretTransaction) throws -> Outcome) throws -> Outcome {
        while true {
            if depth == 1 { try storage.refresh() }
            var transaction = SecretTransaction(attempt: Attempt(storage), namespace: namespace, registry: registry)
            let outcome = try body(&transaction)
            if transaction.attempt.hasChanges { try requireOutermost() }
            if try transaction.attempt.commit() { return outcome }
        }
    }

    /// Warnings reach the program once no lock is held.
    private func operation<Outcome, Failure>(_ body: () throws(Failure) -> Outcome) throws(Failure) -> Outcome {
        var warnings: [String] = []
        defer { for warning in warnings { warn?(warning) } }
        return try lock.holding { () throws(Failure) in
            depth += 1
            defer {
                if depth == 1 { warnings = storage.finish() }
                depth -= 1
            }
            return try body()
        }
    }

    private func requireOutermost() throws(SecretStoreError) {
        guard depth == 1 else {
            throw .invalidUse(
                reason: "inside a transaction or a passphrase callback, the store itself can only be read")
        }
    }
}
