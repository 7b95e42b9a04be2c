import VaultCore
import VaultCrypto

/// The key in use, and what it says about which vault is the right one.
package struct Identity: Sendable {
    package internal(set) var key: KeyPair
    /// The pin in the key's own text.
    package var pin: Bytes32?
    /// The key came from this vault's passphrase slot, perhaps by way of the agent.
    package var isBoundToVault = false
}

/// Finds the key for one file, in the documented order.
struct KeyFinder {
    let setup: Setup
    let file: SealedFile
    /// What this machine knows of the vault. After `passwd`, it lets the new passphrase open an older copy.
    let known: KnownVault?

    func identity() throws(VaultError) -> Identity {
        if let provide = setup.credential {
            if let credential = try provide(file) { return try identity(credential) }
            guard let held = Agent(setup).identity(for: file.id) else { throw .locked(.noKey) }
            return held
        }
        if let credential = try Credential.explicit(in: setup) {
            return try identity(credential)
        }
        if let held = Agent(setup).identity(for: file.id), opens(held.key) || opensByPredecessor(held.key) {
            return held
        }
        let fallback = Result { () throws(VaultError) in try Credential.defaultKey(in: setup) }
        var reason = LockReason.noKey
        if case .success(let credential?) = fallback {
            // A locked key cannot be tried without asking, so a passphrase of the vault's own may still follow it.
            let found = Result { () throws(VaultError) in try identity(credential) }
            if case .success(let identity) = found, file.locks.isEmpty || opens(identity.key) { return identity }
            if case .failure(let error) = found, file.locks.isEmpty { throw error }
            if case .failure(.locked(let why)) = found { reason = why }
        }
        guard !file.locks.isEmpty else {
            _ = try fallback.get()
            throw .locked(reason)
        }
        return try setup.withPassphrase(
            for: .vault, variable: nil, missing: reason, wrong: .wrongPassphrase, open: identity(by:))
    }

    private func identity(_ credential: Credential) throws(VaultError) -> Identity {
        switch credential {
        case .key(let key): return Identity(key: key.pair, pin: key.pin)
        case .lockedKey(let locked):
            if let held = Agent(setup).identity(for: file.id, matching: locked.publicKey) { return held }
            return Identity(key: try setup.open(locked))
        case .passphrase(let passphrase):
            guard let identity = try identity(by: passphrase) else {
                throw .locked(file.locks.isEmpty ? .noPassphraseMember : .wrongPassphrase)
            }
            return identity
        }
    }

    /// Runs Argon2id once for each slot.
    func identity(by passphrase: Passphrase) throws(VaultError) -> Identity? {
        let newer = (try? known?.team().locks.filter { !file.locks.contains($0) }) ?? []
        for lock in file.locks + newer {
            if let key = try lock.open(with: passphrase, vault: file.id) {
                return Identity(key: key, isBoundToVault: true)
            }
        }
        return nil
    }

    private func opens(_ key: KeyPair) -> Bool { file.hasSlot(for: key) }

    private func opensByPredecessor(_ key: KeyPair) -> Bool {
        (try? known?.team().roster.predecessors(of: key).contains(where: opens)) == true
    }
}
