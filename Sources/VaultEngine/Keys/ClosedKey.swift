import VaultCore
import VaultCrypto

/// A key that takes a passphrase or another program to open. Its public half is known, so the agent can stand in.
package enum ClosedKey: Sendable {
    case locked(LockedKey)
    /// With the file that it came from, if any.
    case ssh(LockedSSHKey, path: String?)
    case kept(KeptKey)

    package var publicKey: PublicKey {
        switch self {
        case .locked(let key): key.publicKey
        case .ssh(let key, _): key.publicKey
        case .kept(let key): key.publicKey
        }
    }

    package var pin: Bytes32? {
        switch self {
        case .locked(let key): key.pin
        case .ssh: nil
        case .kept(let key): key.pin
        }
    }

    var hasPassphrase: Bool { if case .kept = self { false } else { true } }
}

extension Setup {
    /// Opens it with `passphrase`, else with `VAULT_PASSPHRASE`, else by asking. A kept key needs none of them.
    package func open(_ closed: ClosedKey, passphrase: Passphrase? = nil) throws -> PinnedKey {
        switch closed {
        case .locked(let locked):
            guard let passphrase else { return PinnedKey(try open(locked), pin: locked.pin) }
            guard let key = try locked.open(with: passphrase) else { throw VaultError.locked(.wrongPassphrase) }
            return PinnedKey(key, pin: locked.pin)
        case .ssh(let locked, let path):
            let sshAdd = SSHAdd(key: locked, variables: variables)
            if let given = try passphrase ?? variables.passphrase("VAULT_PASSPHRASE") {
                return PinnedKey(try sshAdd.open(with: given))
            }
            guard interaction.mayAsk else { throw VaultError.locked(.keyFileNeedsPassphrase) }
            return PinnedKey(try sshAdd.openByAsking(path: path))
        case .kept(let kept):
            if case .age = kept.place, !mayUseHardware { throw VaultError.locked(.noKey) }
            return try Keepers(variables: variables).fetch(kept)
        }
    }

    private func open(_ locked: LockedKey) throws -> KeyPair {
        try withPassphrase(
            for: .keyFile, variable: "VAULT_PASSPHRASE", missing: .keyFileNeedsPassphrase, wrong: .wrongPassphrase,
            open: locked.open(with:))
    }
}
