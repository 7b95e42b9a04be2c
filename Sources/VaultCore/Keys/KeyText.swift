import VaultCrypto
import VaultText

/// A secret key as it is handed around: the pair, and perhaps the pin that it carries.
package struct PinnedKey: Sendable {
    package let pair: any MemberKey
    package let pin: Bytes32?

    package init(_ pair: any MemberKey, pin: Bytes32? = nil) {
        self.pair = pair
        self.pin = pin
    }
}

/// A key file's content under a passphrase. The public half is in the clear.
package struct LockedKey: Sendable {
    package let publicKey: PublicKey
    let lock: PassphraseLock
    package var pin: Bytes32?

    /// Runs Argon2id. Nil means a wrong passphrase.
    package func open(with passphrase: Passphrase) throws -> KeyPair? {
        try lock.open(with: passphrase, vault: Self.context(publicKey, pin))
    }

    private static func context(_ key: PublicKey, _ pin: Bytes32?) -> Bytes32 {
        Hash.blake2b(key.bytes + (pin?.bytes ?? []))
    }
}

extension LockedKey {
    /// Runs Argon2id.
    package init(_ key: KeyPair, pin: Bytes32? = nil, under passphrase: Passphrase, cost: KDFCost) throws {
        self.pin = pin
        publicKey = key.publicKey
        lock = try PassphraseLock(
            key, under: passphrase, KDFParameters(cost: cost), vault: Self.context(publicKey, pin))
    }
}

/// Keys as text: a prefix that says which kind, then hex digits that end in a checksum.
package enum KeyText: Sendable {
    case secret(PinnedKey)
    case locked(LockedKey)
    case `public`(PublicKey)

    package static let secretPrefix: String = "vaultsk1_"
    package static let publicPrefix: String = "vaultpk1_"
    private static let lockedPrefix = "vaultlk1_"
    /// How secret keys start, so that messages can leave them out.
    package static var secretPrefixes: [String] { [secretPrefix, lockedPrefix] }
    private static let prefixSize = 9
    private static let checksumSize = 4

    /// White space around the key is ignored.
    package init(_ text: UnsafeRawBufferPointer) throws(KeyTextFault) {
        let rest = text.withoutMargins
        let prefix = String(decoding: rest.prefix(Self.prefixSize), as: UTF8.self)
        guard prefix == Self.secretPrefix || prefix == Self.lockedPrefix || prefix == Self.publicPrefix else {
            throw .notAKey
        }
        guard rest.count < 512,
            let all = Hex.decodeSecret(UnsafeRawBufferPointer(rebasing: rest.dropFirst(Self.prefixSize))),
            all.count > Self.checksumSize
        else { throw .mistyped }
        let body = all.slice(0..<all.count - Self.checksumSize)
        guard all.lend({ $0.suffix(Self.checksumSize).elementsEqual(Self.checksum(body)) }) else { throw .mistyped }
        guard let key = try? Self.decode(body, prefix: prefix) else { throw .mistyped }
        self = key
    }

    private static func decode(_ body: SecretBytes, prefix: String) throws -> KeyText {
        try body.lend { bytes in
            var reader = ByteReader(bytes, .slots)
            let key: KeyText
            if prefix == secretPrefix {
                let pair = KeyPair(seed: SecretBytes(copying: try reader.take(KeyPair.seedSize)))
                key = .secret(PinnedKey(pair, pin: reader.isAtEnd ? nil : try reader.bytes32()))
            } else if prefix == lockedPrefix {
                var locked = LockedKey(publicKey: try reader.publicKey(), lock: try PassphraseLock(from: &reader))
                if !reader.isAtEnd { locked.pin = try reader.bytes32() }
                key = .locked(locked)
            } else {
                key = .public(try reader.publicKey())
            }
            try reader.require(reader.isAtEnd)
            return key
        }
    }

    /// The text, followed by a line end.
    package var line: SecretBytes {
        if case .secret(let key) = self { precondition(!key.pair.stored.isSSH, "an SSH key has only OpenSSH's text") }
        let (prefix, body): (String, SecretBytes) =
            switch self {
            case .secret(let key): (Self.secretPrefix, SecretBytes([], key.pair.stored.secret, key.pin?.bytes ?? []))
            case .locked(let key):
                (
                    Self.lockedPrefix,
                    SecretBytes(copying: key.publicKey.bytes + key.lock.encoded + (key.pin?.bytes ?? []))
                )
            case .public(let key): (Self.publicPrefix, SecretBytes(copying: key.bytes))
            }
        return SecretBytes(Bytes(prefix.utf8), Hex.encode(SecretBytes([], body, Self.checksum(body))), [.lineFeed])
    }

    private static func checksum(_ body: SecretBytes) -> Bytes {
        Bytes(body.lend { Hash.blake2b($0) }.bytes.prefix(checksumSize))
    }
}

extension PublicKey {
    package var text: String { KeyText.public(self).line.lend { String(decoding: $0.dropLast(), as: UTF8.self) } }

    /// From `vault pubkey`, or the one Ed25519 key among SSH public keys.
    package init(text: Bytes) throws(VaultError) {
        do {
            self = try text.withUnsafeBufferPointer { text throws(KeyTextFault) in
                try Self.read(UnsafeRawBufferPointer(text).withoutMargins)
            }
        } catch { throw .invalid(.publicKey(error)) }
    }

    private static func read(_ text: UnsafeRawBufferPointer) throws(KeyTextFault) -> PublicKey {
        guard !SSHPrivateKey.resembles(text) else { throw .secretInsteadOfPublic }
        guard !text.starts(with: "----".utf8) else { throw .ssh(.otherFormat) }
        guard text.starts(with: "vault".utf8) else { return try SSHPublicKeys.onlyKey(in: Bytes(text)) }
        guard case .public(let key) = try KeyText(text) else { throw .secretInsteadOfPublic }
        return key
    }
}

extension UnsafeRawBufferPointer {
    /// Without the white space around it, or the byte order mark that some editors put in front.
    package var withoutMargins: UnsafeRawBufferPointer {
        let mark = "\u{feff}".utf8
        var rest = dropFirst(first?.isASCII == false && starts(with: mark) ? mark.count : 0).drop(while: \.isASCIISpace)
        while rest.last?.isASCIISpace == true { rest = rest.dropLast() }
        return UnsafeRawBufferPointer(rebasing: rest)
    }
}

extension Bytes32 {
    package var hex: String { Hex.encode(bytes) }

    /// Reads a vault id or a pin.
    package init(pin text: String) throws(VaultError) {
        guard let pin = Hex.decode(Bytes(text.trimmed.utf8)).flatMap(Bytes32.init) else { throw .invalid(.pin) }
        self = pin
    }
}
