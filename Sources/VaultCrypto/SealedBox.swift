import CSodium

/// `crypto_box_seal` of a 32-byte secret, for many recipients at once.
///
/// Each box is exactly what `crypto_box_seal_open` reads. The boxes of one call share their ephemeral key, which is
/// safe because each recipient's box key and nonce differ, and lets a reader try them all with one X25519 operation.
package enum SealedBox {
    package static let size = 80

    static func seal(_ secret: SecretBytes, to recipients: [PublicKey]) -> [[UInt8]]? {
        precondition(secret.count == 32)
        let ephemeral = SecretBytes.random(count: 32)
        let sender = ephemeral.lend { key in [UInt8](count: 32) { crypto_scalarmult_base($0, key.start) } }
        var boxes: [[UInt8]] = []
        for recipient in recipients {
            let receiver = recipient.encryption.bytes
            guard let shared = sharedKey(receiver, ephemeral) else { return nil }
            let box = [UInt8](count: size - 32) {
                crypto_box_easy_afternm($0, secret.start, 32, nonce(sender, receiver), shared.start)
            }
            withExtendedLifetime((secret, shared)) { boxes.append(sender + box) }
        }
        return boxes
    }

    static func open(firstOf boxes: [[UInt8]], for recipient: PublicKey, secretKey: SecretBytes) -> SecretBytes? {
        var sender: [UInt8] = []
        var opener: (key: SecretBytes, nonce: [UInt8])?
        for box in boxes where box.count == size {
            if sender.isEmpty || !box.starts(with: sender) {
                sender = [UInt8](box[..<32])
                opener = sharedKey(sender, secretKey).map {
                    ($0, nonce(sender, recipient.encryption.bytes))
                }
            }
            guard let opener else { continue }
            var status: Int32 = -1
            let secret = SecretBytes(count: 32) { output in
                status = opener.key.lend {
                    crypto_box_open_easy_afternm(output.start, [UInt8](box[32...]), 48, opener.nonce, $0.start)
                }
            }
            if status == 0 { return secret }
        }
        return nil
    }

    private static func sharedKey(_ publicKey: [UInt8], _ secretKey: SecretBytes) -> SecretBytes? {
        var status: Int32 = -1
        let key = SecretBytes(count: 32) { output in
            status = secretKey.lend { crypto_box_beforenm(output.start, publicKey, $0.start) }
        }
        return status == 0 ? key : nil
    }

    private static func nonce(_ sender: [UInt8], _ receiver: [UInt8]) -> [UInt8] {
        [UInt8](count: 24) { crypto_generichash($0, 24, sender + receiver, 64, nil, 0) }
    }
}
