import VaultCrypto
import VaultText

/// A member's seed, sealed under a passphrase and bound to one vault.
package struct PassphraseLock: Equatable, Sendable {
    static let size = 72

    package let parameters: KDFParameters
    private let box: Bytes

    /// Runs Argon2id.
    package init(_ key: any MemberKey, under passphrase: Passphrase, _ parameters: KDFParameters, vault id: Bytes32)
        throws
    {
        let cipher = try ProtectionKey(passphrase, parameters).cipher
        self.parameters = parameters
        box = key.stored.secret.lend { cipher.seal($0, nonce: CipherKey.onlyNonce, context: id.bytes) }
    }

    init(from reader: inout ByteReader) throws {
        parameters = try reader.kdfParameters()
        box = try reader.copy(KeyPair.seedSize + CipherKey.tagSize)
    }

    var encoded: Bytes {
        var bytes = Bytes()
        bytes.append(kdf: parameters)
        return bytes + box
    }

    /// Runs Argon2id. Nil means a wrong passphrase.
    package func open(with passphrase: Passphrase, vault id: Bytes32) throws -> KeyPair? {
        guard let cipher = passphrase.key(parameters) else { throw VaultError.outOfMemory }
        return cipher.openSecret(box, nonce: CipherKey.onlyNonce, context: id.bytes).map(KeyPair.init)
    }
}
