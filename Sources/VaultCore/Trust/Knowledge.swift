import VaultCrypto
import VaultText

/// What a machine remembers of one path.
package struct KnownPath: Equatable, Sendable {
    package let id: Bytes32
    package let revision: Int

    package init(id: Bytes32, revision: Int) {
        self.id = id
        self.revision = revision
    }

    package init(encoded: Bytes) throws {
        (id, revision) = try ByteReader.reading(encoded, .header) { reader in
            try (reader.bytes32(), reader.u64())
        }
    }

    package var encoded: Bytes {
        var bytes = id.bytes
        bytes.append(u64: revision)
        return bytes
    }
}

/// What a machine remembers of one vault id.
package struct KnownVault: Sendable {
    /// `vault trust` accepted the vault.
    package var isAccepted = false
    /// Files that `vault trust` accepted although their signer may no longer write.
    package var acceptedFiles: [Bytes32] = []
    package private(set) var head: Bytes32
    /// Decoded only when a file's roster differs, which is rare.
    private var encodedRecipients: Bytes

    package init(_ recipients: Recipients) {
        head = recipients.roster.head
        encodedRecipients = recipients.encoded
    }

    package init(encoded: Bytes) throws {
        (isAccepted, acceptedFiles, head, encodedRecipients) = try ByteReader.reading(encoded, .roster) {
            reader in
            let isAccepted = try reader.flag()
            var files: [Bytes32] = []
            for _ in 0..<(try reader.u32()) { files.append(try reader.bytes32()) }
            return (isAccepted, files, try reader.bytes32(), try reader.rest())
        }
    }

    package var encoded: Bytes {
        var bytes = Bytes()
        bytes.append(flag: isAccepted)
        bytes.append(u32: acceptedFiles.count)
        return bytes + acceptedFiles.flatMap(\.bytes) + head.bytes + encodedRecipients
    }

    /// The newest roster seen, with its passphrase slots.
    package func recipients() throws -> Recipients {
        let recipients = try Recipients(encoded: encodedRecipients)
        // A chain that was cut between two records is still a chain, but has forgotten the later ones.
        guard recipients.roster.head == head else { throw VaultError.damaged(.roster) }
        return recipients
    }

    /// Whether the record is undamaged. Where it is about `present`, which is usual, nothing needs decoding.
    package func isWhole(beside present: Recipients) -> Bool {
        (head == present.roster.head && encodedRecipients == present.encoded) || (try? recipients()) != nil
    }

    package mutating func remember(_ recipients: Recipients) {
        (head, encodedRecipients) = (recipients.roster.head, recipients.encoded)
    }
}
