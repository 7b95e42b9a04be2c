import CSodium

/// The key of one revision's manifest, sealed once to each member.
package struct ManifestKey: Sendable {
    let secret: SecretBytes

    package static func random() -> ManifestKey { ManifestKey(secret: .random(count: 32)) }

    /// The cipher does not commit to its key. Without this, a writer could show members different contents.
    package var commitment: Bytes32 { secret.subkey(1, context: "vault1mk").lend(Bytes32.init(leading:)) }

    package var cipher: CipherKey { CipherKey(secret.subkey(2, context: "vault1mk")) }

    /// One sealed box a recipient, or nil if one of the keys is unusable.
    package func sealed(to recipients: [PublicKey]) -> [[UInt8]]? { SealedBox.seal(secret, to: recipients) }

    /// The key from the first of the boxes that is for `owner`.
    package static func opening(_ boxes: [[UInt8]], with owner: any MemberKey) -> ManifestKey? {
        owner.open(firstOf: boxes).map(ManifestKey.init)
    }
}
