import VaultCore
import VaultCrypto
import VaultEngine
import VaultSystem

/// Makes the engine's store thread-safe, and turns its errors and notices into the public API's. Both public stores go
/// through it, so that the one for tests cannot behave differently.
///
/// The layers around a read are inlined, since calling through them costs it about 4%.
final class StoreAdapter: @unchecked Sendable {
    private let namespace: String?
    private let options: SecretStore.Options
    private let host: Host
    /// Nil in memory, where nothing is protected.
    private let protectionCost: KDFCost?
    /// Guards everything below.
    private let lock = RecursiveLock()
    private let store: EntryStore
    private var registry: Registry?
    /// Above 1 while a transaction's body or a callback is itself calling the store.
    private var depth = 0
    private var hasWritten = false

    init(inMemoryWith namespace: String?) {
        self.namespace = namespace
        options = SecretStore.Options()
        host = Host(passphrase: nil)
        protectionCost = nil
        store = .inMemory()
    }

    init(path: String?, namespace: String?, key: (any KeyProviding)?, options: SecretStore.Options) throws {
        self.namespace = namespace
        self.options = options
        host = Host(passphrase: options.protectPassphrase)
        protectionCost = KDFCost(options.protectionCost)
        var setup = Setup(variables: options.environment.map { Variables($0) } ?? .process, interaction: host)
        setup.vaultPath = path
        if let key { try setup.takeKey(from: key) }
        store = try Store(setup)
        for warning in host.takeWarnings() { options.onWarning?(warning) }
    }

    @inline(__always)
    func transaction<Outcome>(_ body: (inout SecretTransaction) throws -> Outcome) throws -> Outcome {
        // The program's own errors must come back as they are, and only the engine's be translated.
        var bodyError: (any Error)?
        do {
            return try operation {
                try write { changes in
                    var transaction = SecretTransaction(
                        changes, namespace: namespace, registry: registry, protectionCost: protectionCost)
                    defer { changes = transaction.changes }
                    do { return try body(&transaction) } catch {
                        bodyError = error
                        throw error
                    }
                }
            }
        } catch { throw bodyError ?? error }
    }

    func deleteAll() throws(SecretStoreError) {
        guard let namespace else {
            throw .invalidUse(reason: "deleteAll needs a store with a namespace, or it would empty the whole vault")
        }
        try operation {
            try requireOutermost()
            let prefix = try EntryName(namespace).text + "/"
            for scope in [Scope.shared, .local] {
                try write(in: scope) { for name in try $0.names(prefix: prefix) { try $0.remove(name) } }
            }
        }
    }

    func register(_ catalog: SecretCatalog) throws(SecretStoreError) {
        try operation { registry = try (registry ?? Registry()).adding(catalog, namespace: namespace) }
    }

    func sync() throws(SecretStoreError) {
        try operation {
            try requireOutermost()
            try exchangeWithRemote()
        }
    }

    @inline(__always)
    private func write<Outcome>(in scope: Scope = .shared, _ body: (inout Transaction) throws -> Outcome) throws
        -> Outcome
    {
        var changesShared = false
        let outcome = try store.transact(in: scope) { transaction in
            let outcome = try body(&transaction)
            let hasChanges = transaction.hasChanges
            if hasChanges { try requireOutermost() }
            changesShared = hasChanges && transaction.scope == .shared
            return outcome
        }
        if changesShared { hasWritten = true }
        return outcome
    }

    /// Only a person can accept what a removed member may have written.
    private func exchangeWithRemote() throws {
        guard let store = store as? Store else { return }
        _ = try store.sync(warn: { host.warn($0.description) }, approve: { _ in false })
    }

    /// Warnings reach the program once no lock is held.
    @inline(__always)
    private func operation<Outcome>(_ body: () throws -> Outcome) throws(SecretStoreError) -> Outcome {
        var warnings: [String] = []
        defer { for warning in warnings { options.onWarning?(warning) } }
        return try lock.holding { () throws(SecretStoreError) in
            depth += 1
            defer {
                if depth == 1 { warnings = finish() }
                depth -= 1
            }
            return try translating(body)
        }
    }

    private func finish() -> [String] {
        if hasWritten { syncAfterWrite() }
        hasWritten = false
        store.forgetProtectionKeys()
        return host.takeWarnings()
    }

    private func syncAfterWrite() {
        guard let limit = options.syncAfterWritesBelow, let store = store as? Store else { return }
        guard store.info.byteCount < limit else {
            return host.warn("stored, but not synced: the file is no longer under \(limit) bytes")
        }
        do { try exchangeWithRemote() } catch { host.warn("stored, but not synced: \(SecretStoreError(error))") }
    }

    private func requireOutermost() throws {
        guard depth == 1 else {
            throw SecretStoreError.invalidUse(
                reason: "inside a transaction or a passphrase callback, the store itself can only be read")
        }
    }
}

extension KDFCost {
    fileprivate init(_ cost: SecretStore.ProtectionCost) {
        self =
            switch cost {
            case .interactive: .interactive
            case .moderate: .moderate
            case .sensitive: .sensitive
            }
    }
}
