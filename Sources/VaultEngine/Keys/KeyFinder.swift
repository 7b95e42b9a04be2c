import VaultCore
import VaultCrypto

/// The key in use, and what it says about which vault is the right one.
package struct Identity: Sendable {
    package internal(set) var key: any MemberKey
    /// The pin in the key's own text.
    package var pin: Bytes32?
    /// The key came from this vault's passphrase slot, perhaps by way of the agent.
    package var isBoundToVault = false
}

/// A program's own answer for one vault.
struct ProvidedKey: Sendable {
    let vault: Bytes32
    /// Nil stands for the agent.
    let credential: Credential?
}

extension Setup {
    /// Opens the vault with this id by `credential` or, if that is nil, by the agent. Any other vault is refused.
    package mutating func provide(_ credential: Credential?, forVault id: Bytes32) {
        providedKey = ProvidedKey(vault: id, credential: credential)
    }

    /// The public half of the key in use. A key needs no vault, so that someone can ask to join one.
    package func publicKey() throws -> PublicKey {
        switch try Credential.explicit(in: self) ?? Credential.defaultKey(in: self) {
        case .key(let key): return key.pair.publicKey
        case .closedKey(let key): return key.publicKey
        case .passphrase, nil:
            do { return try Store(self).identity.key.publicKey } catch VaultError.noVault {
                throw VaultError.locked(.noKeyYet)
            }
        }
    }
}

/// Finds the key for one file.
struct KeyFinder {
    let setup: Setup
    let file: SealedFile
    /// What this machine knows of the vault. After `passwd`, it lets the new passphrase open an older copy.
    let known: KnownVault?

    /// The documented order: an option or a variable, the agent, the default key file, a prompt.
    func identity() throws -> Identity {
        if let provided = setup.providedKey { return try identity(provided) }
        if let explicit = try Credential.explicit(in: setup) {
            return try identity(lockedDefaultKey(for: explicit) ?? explicit)
        }
        if let held = fromAgent() { return held }
        guard file.locks.isEmpty else { return try fromDefaultKeyOrPassphrase() }
        guard let credential = try Credential.defaultKey(in: setup) else { throw VaultError.locked(.noKeyYet) }
        return try identity(credential)
    }

    /// Where the vault has no passphrase, one in a variable can only be meant for the default key file.
    private func lockedDefaultKey(for explicit: Credential) -> Credential? {
        guard case .passphrase = explicit, file.locks.isEmpty,
            case .closedKey(let closed) = try? Credential.defaultKey(in: setup), closed.hasPassphrase
        else { return nil }
        return .closedKey(closed)
    }

    private func fromAgent() -> Identity? {
        Agent(setup).identity(for: file.id).flatMap { opens($0.key) || opensByPredecessor($0.key) ? $0 : nil }
    }

    /// The default key may be for another vault, so nothing that is wrong with it stops the prompt.
    private func fromDefaultKeyOrPassphrase() throws -> Identity {
        var reason = LockReason.noKey
        if let credential = try? Credential.defaultKey(in: setup) {
            do {
                let found = try identity(credential)
                if opens(found.key) { return found }
            } catch VaultError.locked(let why) { reason = why }
        }
        return try setup.withPassphrase(
            for: .vault, variable: nil, missing: reason, wrong: .wrongPassphrase, open: identity(by:))
    }

    private func identity(_ provided: ProvidedKey) throws -> Identity {
        guard provided.vault == file.id else { throw VaultError.untrusted(.otherVaultAtPath) }
        if let credential = provided.credential { return try identity(credential) }
        guard let held = Agent(setup).identity(for: file.id) else { throw VaultError.locked(.noKey) }
        return held
    }

    private func identity(_ credential: Credential) throws -> Identity {
        switch credential {
        case .key(let key): return Identity(key: key.pair, pin: key.pin)
        case .closedKey(let closed):
            guard var held = Agent(setup).identity(for: file.id, matching: closed.publicKey) else {
                return Identity(key: try setup.open(closed).pair, pin: closed.pin)
            }
            held.pin = closed.pin ?? held.pin
            return held
        case .passphrase(let passphrase):
            guard let identity = try identity(by: passphrase) else {
                throw VaultError.locked(file.locks.isEmpty ? .noPassphraseMember : .wrongPassphrase)
            }
            return identity
        }
    }

    /// Runs Argon2id once for each slot.
    func identity(by passphrase: Passphrase) throws -> Identity? {
        let newer = (try? known?.recipients().locks.filter { !file.locks.contains($0) }) ?? []
        for lock in file.locks + newer {
            if let key = try lock.open(with: passphrase, vault: file.id) {
                return Identity(key: key, isBoundToVault: true)
            }
        }
        return nil
    }

    private func opens(_ key: any MemberKey) -> Bool { file.hasSlot(for: key) }

    private func opensByPredecessor(_ key: any MemberKey) -> Bool {
        (try? known?.recipients().roster.predecessors(of: key).contains(where: opens)) == true
    }
}
