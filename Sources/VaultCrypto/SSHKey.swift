import CSodium

/// An OpenSSH Ed25519 key. It signs as it is, and receives through the X25519 key that libsodium converts it to.
package struct SSHKey: MemberKey {
    package let publicKey: PublicKey
    private let seed: SecretBytes
    private let encryption: SecretBytes
    private let signing: SecretBytes

    package init(seed: SecretBytes) {
        precondition(seed.count == KeyPair.seedSize)
        var verifier = Bytes32.zero
        let signing = SecretBytes(count: 64) { output in
            verifier = seed.lend { seed in Bytes32 { crypto_sign_seed_keypair($0, output.start, seed.start) } }
        }
        let encryption = SecretBytes(count: 32) { output in
            signing.lend { _ = crypto_sign_ed25519_sk_to_curve25519(output.start, $0.start) }
        }
        let receiver = encryption.lend { key in Bytes32 { crypto_scalarmult_base($0, key.start) } }
        self.seed = seed
        self.signing = signing
        self.encryption = encryption
        publicKey = PublicKey(encryption: receiver, signing: verifier)
    }

    package var stored: StoredKey { .ssh(seed) }

    package func sign(_ digest: Bytes32) -> [UInt8] { signing.signature(of: digest) }

    package func open(firstOf boxes: [[UInt8]], context: [UInt8]) -> SecretBytes? {
        SealedBox.open(firstOf: boxes, for: publicKey, secretKey: encryption, context: context)
    }
}

extension PublicKey {
    /// The public key of the `SSHKey` that signs with `signing`. Nil for a point that no seed gives.
    package init?(ssh signing: Bytes32) {
        requireSodium()
        var status: Int32 = -1
        let encryption = Bytes32 { status = crypto_sign_ed25519_pk_to_curve25519($0, signing.bytes) }
        guard status == 0 else { return nil }
        self.init(encryption: encryption, signing: signing)
    }
}
