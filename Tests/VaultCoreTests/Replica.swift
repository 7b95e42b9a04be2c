import VaultCrypto
import VaultSystem

@testable import VaultCore

/// A vault in memory, with the key that edits it.
struct Replica {
    let key: KeyPair
    var vault: Vault

    init() throws {
        key = .random()
        let recipients = try Recipients(founder: "founder", key: key, time: .now())
        vault = try Draft(base: nil, recipients: recipients, key: key, time: .now()).sealed()
    }

    mutating func edit(_ change: (inout Draft) throws -> Void) throws {
        var draft = try Draft(base: vault, recipients: vault.recipients, key: key, time: .now())
        try change(&draft)
        if draft.hasChanges { vault = try draft.sealed() }
    }

    mutating func apply(_ change: MemberChange) throws {
        let recipients = try vault.recipients.applying(change, signer: key, time: .now())
        try edit { $0.adopt(recipients) }
    }

    mutating func merge(_ other: Replica) throws {
        vault = try Merge(ours: vault, theirs: other.vault, keys: [key], time: .now()).vault
    }

    func entries() throws -> [Entry] {
        var entries: [Entry] = []
        guard try vault.inspect(intact: { entries.append($0) }).isEmpty else { throw VaultError.damaged(.page) }
        return entries
    }
}

extension Vault {
    /// Of a vault without grants.
    var table: PageTable { get throws { try sections[0].table() } }
}
