import VaultCore
import VaultCrypto
import VaultText

/// What can be said of a vault without reading an entry.
package struct VaultInfo: Sendable {
    private let vault: Vault
    package let path: String

    init(_ vault: Vault, path: String) {
        self.vault = vault
        self.path = path
    }

    package var id: Bytes32 { vault.id }
    package var pin: Bytes32 { vault.roster.head }
    package var format: Int { vault.file.format.rawValue }
    package var revision: Int { vault.revision }
    package var time: Timestamp { vault.time }
    package var signer: Member { vault.signer }
    package var members: [Member] { vault.roster.members }
    /// Oldest first.
    package var memberLog: [RosterLink] { vault.roster.links }
    /// The counts are of what the member reads.
    package var entryCount: Int { get throws { try vault.entryCount } }
    package var conflictCount: Int { get throws { try vault.conflictCount } }
    package var byteCount: Int { vault.file.source.size }
}
