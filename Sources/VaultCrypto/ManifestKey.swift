import CSodium

/// The key of one revision's manifest or of one section, sealed once to each member who reads that.
package struct ManifestKey: Sendable {
    let secret: SecretBytes

    package static func random() -> ManifestKey { ManifestKey(secret: .random(count: 32)) }

    /// The cipher does not commit to its key. Without this, a writer could show members different contents.
    package var commitment: Bytes32 { secret.subkey(1, context: "vault1mk").lend(Bytes32.init(leading:)) }

    package var cipher: CipherKey { CipherKey(secret.subkey(2, context: "vault1mk")) }

    /// One box for each of the sealer's `recipients`. The commitment makes each nonce one of its own, so without it, as in
    /// format 1, a sealer must seal nothing else.
    package func sealed(by sealer: BoxSealer, to recipients: [Int], bindingCommitment: Bool = true) -> [[UInt8]] {
        sealer.seal(secret, to: recipients, context: bindingCommitment ? commitment.bytes : [])
    }

    /// The key from the first of the boxes that is for `owner`. Those of format 2 need the commitment.
    package static func opening(_ boxes: [[UInt8]], with owner: any MemberKey, commitment: Bytes32?) -> ManifestKey? {
        owner.open(firstOf: boxes, context: commitment?.bytes ?? []).map(ManifestKey.init)
    }
}
