import VaultCrypto
import VaultText

/// The key of a protected entry, with the parameters that gave it.
package struct ProtectionKey: Sendable {
    package let parameters: KDFParameters
    let cipher: CipherKey

    /// Runs Argon2id.
    package init(_ passphrase: Passphrase, _ parameters: KDFParameters) throws {
        guard !passphrase.isEmpty else { throw VaultError.invalid(.emptyPassphrase) }
        guard let cipher = passphrase.key(parameters) else { throw VaultError.outOfMemory }
        self.parameters = parameters
        self.cipher = cipher
    }
}

extension Content {
    static let protectionOverhead = CipherKey.nonceSize + CipherKey.tagSize

    /// Seals each field. One that `earlier` holds unchanged keeps its bytes, so that it does not count as an edit.
    package func protected(with key: ProtectionKey, earlier: Content? = nil) throws -> Content {
        var result = try validated()
        let opened = earlier?.unprotected(with: key)
        for var field in result.fields {
            if opened?[field.name] == field.value, let sealed = earlier?[field.name] {
                field.value = sealed
            } else {
                let nonce = Random.bytes(CipherKey.nonceSize)
                field.value = nonce + key.cipher.seal(field.value, nonce: nonce, context: Bytes(field.name.utf8))
            }
            result.set(field)
        }
        result.protection = key.parameters
        return result
    }

    /// The content in the clear, or nil if it is not protected by this key.
    package func unprotected(with key: ProtectionKey) -> Content? {
        guard protection == key.parameters else { return nil }
        var result = self
        for var field in fields {
            guard field.value.count >= Self.protectionOverhead,
                let value = key.cipher.open(
                    Bytes(field.value[CipherKey.nonceSize...]), nonce: Bytes(field.value[..<CipherKey.nonceSize]),
                    context: Bytes(field.name.utf8))
            else { return nil }
            field.value = value
            result.set(field)
        }
        result.protection = nil
        return result
    }
}
