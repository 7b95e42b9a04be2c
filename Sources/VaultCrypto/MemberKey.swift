/// What a vault needs of a member's key. A new kind of key conforms to this, and gets a case in `StoredKey`.
package protocol MemberKey: Sendable {
    var publicKey: PublicKey { get }
    var stored: StoredKey { get }

    /// A detached Ed25519 signature.
    func sign(_ digest: Bytes32) -> [UInt8]
    /// The secret in the first of the sealed boxes that is for this key. `context` is what `BoxSealer` was given.
    func open(firstOf boxes: [[UInt8]], context: [UInt8]) -> SecretBytes?
}

/// A key as the agent or a key file keeps it.
package enum StoredKey: Sendable {
    case seed(SecretBytes)
    /// The Ed25519 seed of an SSH key.
    case ssh(SecretBytes)

    package var key: any MemberKey {
        switch self {
        case .seed(let seed): KeyPair(seed: seed)
        case .ssh(let seed): SSHKey(seed: seed)
        }
    }

    package var isSSH: Bool { if case .ssh = self { true } else { false } }

    package var secret: SecretBytes {
        switch self {
        case .seed(let secret), .ssh(let secret): secret
        }
    }
}

extension MemberKey {
    /// This key's secret, for the holder of `successor` alone.
    package func sealed(to successor: PublicKey) -> [UInt8]? { SealedBox.seal(stored.secret, to: [successor])?.first }

    /// A hash that only this key's holder can compute, so that it can be shown without inviting guesses.
    package func privateDigest(of message: [UInt8]) -> Bytes32 {
        Hash.blake2b(message, key: stored.secret.subkey(3, context: "vault1id"))
    }
}
