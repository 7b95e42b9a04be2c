import VaultCrypto
import VaultText

/// What a machine remembers of one path.
package struct KnownPath: Equatable, Sendable {
    package let id: Bytes32
    package let revision: Int

    package init(id: Bytes32, revision: Int) { (self.id, self.revision) = (id, revision) }

    package init(encoded: Bytes) throws(VaultError) {
        (id, revision) = try ByteReader.reading(encoded, .header) { reader throws(VaultError) in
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
    private var encodedTeam: Bytes

    package init(_ team: Team) { (head, encodedTeam) = (team.roster.head, team.encoded) }

    package init(encoded: Bytes) throws(VaultError) {
        (isAccepted, acceptedFiles, head, encodedTeam) = try ByteReader.reading(encoded, .roster) {
            reader throws(VaultError) in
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
        return bytes + acceptedFiles.flatMap(\.bytes) + head.bytes + encodedTeam
    }

    /// The newest roster seen, with its passphrase slots.
    package func team() throws(VaultError) -> Team { try Team(encoded: encodedTeam) }

    package mutating func remember(_ team: Team) { (head, encodedTeam) = (team.roster.head, team.encoded) }
}
