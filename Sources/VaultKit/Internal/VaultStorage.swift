import VaultCore
import VaultCrypto
import VaultEngine
import VaultSystem

/// A `Session` that lives as long as a program's store.
final class VaultStorage: Storage {
    private let session: Session
    private let host: Host
    private let cost: KDFCost
    private let syncLimit: Int?
    private var hasWritten = false

    init(path: String?, key: (any KeyProviding)?, options: SecretStore.Options) throws(SecretStoreError) {
        host = Host(passphrase: options.protectPassphrase)
        syncLimit = options.syncAfterWritesBelow
        cost =
            switch options.protectionCost {
            case .interactive: .interactive
            case .moderate: .moderate
            case .sensitive: .sensitive
            }
        var setup = Setup(variables: options.environment.map { Variables($0) } ?? .process, interaction: host)
        setup.vaultPath = path
        if let key { try setup.takeKey(from: key) }
        session = try translated(Session(setup))
    }

    func refresh() throws(SecretStoreError) { try translated(session.refresh()) }

    func stored(_ name: EntryName, in scope: Scope) throws(SecretStoreError) -> Stored {
        guard let entry = try translated(session.find(name, in: scope))?.entry else { return .absent }
        guard entry.status != .conflict else { return .conflict }
        return try translated(entry.current()).map(Stored.content) ?? .absent
    }

    func names(prefix: String, in scope: Scope) throws(SecretStoreError) -> [EntryName] {
        try translated(session.names(prefix: prefix, in: scope))
    }

    func unprotected(_ content: Content, of name: EntryName) throws(SecretStoreError) -> Content {
        try translated(session.unprotected(content, of: name))
    }

    func protected(_ content: Content, of name: EntryName, over stored: Content?) throws(SecretStoreError) -> Content {
        guard let key = try translated(session.protectionKey(for: name, stored: stored, .protect(cost))) else {
            throw SecretStoreError(.locked(.needsProtectPassphrase(name)))
        }
        return try translated(content.protected(with: key, earlier: stored))
    }

    func commit(
        _ changes: Changes, in scope: Scope, if condition: () throws(SecretStoreError) -> Bool
    ) throws(SecretStoreError) -> Bool {
        var isChanged = false
        let apply = { (draft: inout Draft) throws(VaultError) in
            for (name, content) in changes {
                if let content { try draft.put(content, at: name) } else { try draft.remove(name) }
            }
        }
        let result: Result<Bool, SecretStoreError>
        do {
            result = try session.transact(scope) { draft throws(SecretStoreError) in
                // A write to the shared file has just refreshed, and must stay on the file that its draft came from.
                if scope == .local { try refresh() }
                guard try condition() else { return false }
                try translated(apply(&draft))
                isChanged = draft.hasChanges
                return true
            }
        } catch { throw SecretStoreError(error) }
        if isChanged, scope == .shared { hasWritten = true }
        return try result.get()
    }

    /// Only a person can accept what a removed member may have written.
    func sync() throws(SecretStoreError) {
        do { _ = try session.sync(with: session.remoteStore()) { _ in false } } catch {
            if case .vault(let cause) = error { throw SecretStoreError(cause) }
            throw .syncFailed(reason: error.description)
        }
    }

    func finish() -> [String] {
        if hasWritten { syncAfterWrite() }
        hasWritten = false
        session.forgetProtectionKeys()
        return host.takeWarnings()
    }

    private func syncAfterWrite() {
        guard let syncLimit else { return }
        guard session.vault.file.source.size < syncLimit else {
            return host.warn("stored, but not synced: the file is no longer under \(syncLimit) bytes")
        }
        do { try sync() } catch { host.warn("stored, but not synced: \(error.description)") }
    }
}
