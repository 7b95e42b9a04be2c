import CSodium

/// The public half of a member's key: X25519 to receive, Ed25519 to sign.
package struct PublicKey: Hashable, Sendable {
    package static let size = 64
    package static let signatureSize = 64

    package let encryption: Bytes32
    package let signing: Bytes32

    package init(encryption: Bytes32, signing: Bytes32) {
        self.encryption = encryption
        self.signing = signing
    }

    package var bytes: [UInt8] { encryption.bytes + signing.bytes }

    /// A short form for people to compare.
    package var fingerprint: String { Hex.encode([UInt8](Hash.blake2b(bytes).bytes.prefix(16))) }

    /// False for points of small order, and for a second spelling of a point: a box sealed to that never opens.
    package var isUsable: Bool {
        requireSodium()
        let prime: [UInt8] = [0xed] + [UInt8](repeating: 0xff, count: 30) + [0x7f]
        return sodium_compare(encryption.bytes, prime, 32) < 0 && crypto_core_ed25519_is_valid_point(signing.bytes) == 1
            && SealedBox.seal(.random(count: 32), to: [self]) != nil
    }

    package func verifies(_ signature: [UInt8], of digest: Bytes32) -> Bool {
        requireSodium()
        return signature.count == Self.signatureSize
            && crypto_sign_verify_detached(signature, digest.bytes, 32, signing.bytes) == 0
    }
}

/// The usual kind of key: a seed, and the two pairs derived from it.
package struct KeyPair: MemberKey {
    package static let seedSize = 32

    package let seed: SecretBytes
    package let publicKey: PublicKey
    private let encryption: SecretBytes
    private let signing: SecretBytes

    package init(seed: SecretBytes) {
        self.seed = seed
        encryption = seed.subkey(1, context: "vault1id")
        let receiver = encryption.lend { key in Bytes32 { crypto_scalarmult_base($0, key.start) } }
        var verifier = Bytes32.zero
        signing = SecretBytes(count: 64) { output in
            verifier = seed.subkey(2, context: "vault1id").lend { key in
                Bytes32 { crypto_sign_seed_keypair($0, output.start, key.start) }
            }
        }
        publicKey = PublicKey(encryption: receiver, signing: verifier)
    }

    package static func random() -> KeyPair { KeyPair(seed: .random(count: seedSize)) }

    package func sign(_ digest: Bytes32) -> [UInt8] { signing.signature(of: digest) }

    package var stored: StoredKey { .seed(seed) }

    package func open(firstOf boxes: [[UInt8]], context: [UInt8]) -> SecretBytes? {
        SealedBox.open(firstOf: boxes, for: publicKey, secretKey: encryption, context: context)
    }
}

extension SecretBytes {
    /// Signs with these bytes as an Ed25519 secret key.
    func signature(of digest: Bytes32) -> [UInt8] {
        lend { key in
            [UInt8](count: PublicKey.signatureSize) { crypto_sign_detached($0, nil, digest.bytes, 32, key.start) }
        }
    }
}
