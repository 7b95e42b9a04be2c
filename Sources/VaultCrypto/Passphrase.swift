import CSodium
import VaultText

/// The cost of Argon2id. Only costs within the bounds exist, so a file can neither weaken it nor exhaust the machine.
package struct KDFCost: Hashable, Sendable {
    package let passes: UInt32
    package let kibibytes: UInt32

    package static let interactive = KDFCost(checkedPasses: 2, mebibytes: 64)
    package static let moderate = KDFCost(checkedPasses: 3, mebibytes: 256)
    package static let sensitive = KDFCost(checkedPasses: 4, mebibytes: 1024)

    private init(checkedPasses: UInt32, mebibytes: UInt32) {
        passes = checkedPasses
        kibibytes = mebibytes << 10
    }

    package init?(passes: UInt32, kibibytes: UInt32) {
        guard passes >= 2, passes <= 10, kibibytes >= 64 << 10, kibibytes <= 1024 << 10 else { return nil }
        self.passes = passes
        self.kibibytes = kibibytes
    }
}

/// The salt and cost that turn one passphrase into one key.
package struct KDFParameters: Hashable, Sendable {
    package static let saltSize = 16

    package let salt: [UInt8]
    package let cost: KDFCost

    package init(salt: [UInt8] = Random.bytes(saltSize), cost: KDFCost) {
        precondition(salt.count == Self.saltSize)
        self.salt = salt
        self.cost = cost
    }
}

/// A passphrase in NFC, so that it does not matter how a keyboard composes accents.
package struct Passphrase: Sendable {
    private let secret: SecretBytes
    /// For another program, which does not normalize.
    package let asTyped: SecretBytes

    /// Bytes that are not UTF-8 are taken as they are.
    package init(_ typed: SecretBytes) {
        asTyped = typed
        secret = typed.lend { bytes in
            guard var composed = NFC.normalize(bytes) else { return typed }
            defer { composed.wipe() }
            return SecretBytes(copying: composed)
        }
    }

    package var isEmpty: Bool { secret.count == 0 }

    package func matches(_ other: Passphrase) -> Bool { secret.matches(other.secret) }

    /// Nil means that memory ran out, never that the passphrase is wrong.
    package func key(_ parameters: KDFParameters) -> CipherKey? {
        var status: Int32 = -1
        let key = SecretBytes(count: CipherKey.size) { output in
            status = secret.lend { text in
                crypto_pwhash(
                    output.start, UInt64(output.count),
                    UnsafeRawPointer(text.start).assumingMemoryBound(to: CChar.self),
                    UInt64(text.count), parameters.salt, UInt64(parameters.cost.passes),
                    Int(parameters.cost.kibibytes) << 10, crypto_pwhash_ALG_ARGON2ID13)
            }
        }
        return status == 0 ? CipherKey(key) : nil
    }
}
