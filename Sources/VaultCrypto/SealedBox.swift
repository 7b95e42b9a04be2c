import CSodium

/// `crypto_box_seal` of a 32-byte secret, for many recipients at once.
///
/// Each box is exactly what `crypto_box_seal_open` reads. The boxes of one call share their ephemeral key, which is
/// safe because each recipient's box key and nonce differ, and lets a reader try them all with one X25519 operation.
package enum SealedBox {
    package static let size = 80

    static func seal(_ secret: SecretBytes, to recipients: [PublicKey]) -> [[UInt8]]? {
        BoxSealer(for: recipients)?.seal(secret, to: Array(recipients.indices), context: [])
    }

    static func open(firstOf boxes: [[UInt8]], for recipient: PublicKey, secretKey: SecretBytes, context: [UInt8])
        -> SecretBytes?
    {
        var sender: [UInt8] = []
        var opener: (key: SecretBytes, nonce: [UInt8])?
        for box in boxes where box.count == size {
            if sender.isEmpty || !box.starts(with: sender) {
                sender = [UInt8](box[..<32])
                opener = sharedKey(sender, secretKey).map {
                    ($0, nonce(sender + recipient.encryption.bytes + context))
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

    fileprivate static func nonce(_ input: [UInt8]) -> [UInt8] {
        [UInt8](count: 24) { crypto_generichash($0, 24, input, UInt64(input.count), nil, 0) }
    }
}

/// Seals secrets from one ephemeral key, at the cost of one X25519 operation a recipient however many there are.
package struct BoxSealer {
    private let recipients: [PublicKey]
    private let sender: [UInt8]
    /// The key shared with each recipient, in their order.
    private let shared: SecretBytes

    /// Nil if one of the keys is unusable.
    package init?(for recipients: [PublicKey]) {
        let ephemeral = SecretBytes.random(count: 32)
        var isUsable = true
        self.recipients = recipients
        sender = ephemeral.lend { key in [UInt8](count: 32) { crypto_scalarmult_base($0, key.start) } }
        shared = SecretBytes(count: 32 * recipients.count) { output in
            for (index, recipient) in recipients.enumerated() {
                let status = ephemeral.lend {
                    crypto_box_beforenm(output.start + 32 * index, recipient.encryption.bytes, $0.start)
                }
                if status != 0 { isUsable = false }
            }
        }
        guard isUsable else { return nil }
    }

    /// `context` goes into the nonce, so it must differ for each secret: a nonce used twice would give both away.
    func seal(_ secret: SecretBytes, to indices: [Int], context: [UInt8]) -> [[UInt8]] {
        precondition(secret.count == 32)
        return indices.map { index in
            let nonce = SealedBox.nonce(sender + recipients[index].encryption.bytes + context)
            return sender
                + secret.lend { message in
                    shared.lend { keys in
                        [UInt8](count: SealedBox.size - 32) {
                            crypto_box_easy_afternm($0, message.start, 32, nonce, keys.start + 32 * index)
                        }
                    }
                }
        }
    }
}
