import CSodium

/// A key for XChaCha20-Poly1305.
package struct CipherKey: Sendable {
    package static let size = 32
    package static let tagSize = 16
    package static let nonceSize = 24
    /// For a key that seals one message in its life. It leaves that message a single encoding.
    package static var onlyNonce: [UInt8] { [UInt8](repeating: 0, count: nonceSize) }

    package let secret: SecretBytes

    package init(_ secret: SecretBytes) {
        precondition(secret.count == Self.size)
        self.secret = secret
    }

    package static func random() -> CipherKey { CipherKey(.random(count: size)) }

    package func seal(_ message: UnsafeRawBufferPointer, nonce: [UInt8], context: [UInt8] = []) -> [UInt8] {
        precondition(nonce.count == Self.nonceSize)
        return secret.lend { key in
            [UInt8](count: message.count + Self.tagSize) {
                crypto_aead_xchacha20poly1305_ietf_encrypt(
                    $0, nil, message.start, UInt64(message.count), context, UInt64(context.count), nil, nonce, key.start
                )
            }
        }
    }

    package func seal(_ message: [UInt8], nonce: [UInt8], context: [UInt8] = []) -> [UInt8] {
        message.withUnsafeBytes { seal($0, nonce: nonce, context: context) }
    }

    /// Nil unless the box is whole and made with this key, nonce and context.
    package func open(_ box: [UInt8], nonce: [UInt8], context: [UInt8] = []) -> [UInt8]? {
        guard box.count >= Self.tagSize else { return nil }
        var isWhole = false
        let message = [UInt8](count: box.count - Self.tagSize) { isWhole = open(box, nonce, context, into: $0) }
        return isWhole ? message : nil
    }

    /// As `open`, for a message that holds keys.
    package func openSecret(_ box: [UInt8], nonce: [UInt8], context: [UInt8] = []) -> SecretBytes? {
        guard box.count >= Self.tagSize else { return nil }
        var isWhole = false
        let message = SecretBytes(count: box.count - Self.tagSize) {
            isWhole = open(box, nonce, context, into: $0.start)
        }
        return isWhole ? message : nil
    }

    private func open(
        _ box: [UInt8], _ nonce: [UInt8], _ context: [UInt8], into output: UnsafeMutablePointer<UInt8>
    ) -> Bool {
        precondition(nonce.count == Self.nonceSize)
        return secret.lend { key in
            crypto_aead_xchacha20poly1305_ietf_decrypt(
                output, nil, nil, box, UInt64(box.count), context, UInt64(context.count), nonce, key.start) == 0
        }
    }
}

extension SecretBytes {
    /// A subkey by `crypto_kdf`, which reads exactly eight bytes of context and 32 of key.
    func subkey(_ number: UInt64, context: StaticString) -> SecretBytes {
        precondition(count == 32 && context.utf8CodeUnitCount == 8)
        let label = UnsafeRawPointer(context.utf8Start).assumingMemoryBound(to: CChar.self)
        return lend { key in
            SecretBytes(count: 32) { crypto_kdf_derive_from_key($0.start, 32, number, label, key.start) }
        }
    }
}
