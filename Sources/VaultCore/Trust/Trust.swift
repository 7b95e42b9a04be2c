import VaultCrypto

/// Decides whether an opened file may be used. Anyone who knows a public key can seal a valid file to it.
package struct Trust: Sendable {
    package struct Verdict: Sendable {
        /// The known roster, where it is newer than the file's.
        package var newerRecipients: Recipients?
        /// The newer roster took something from a key that the file is still sealed to.
        package var isBehindRevocation = false
        package var isOlderRevision = false
        /// Sections that were newer here before, in a file that is not older itself.
        package var olderSections: [Folder] = []
        /// The file's roster is the newest that this machine has seen, and is not the remembered one yet.
        package var bringsNewRoster = false

        package init() {}
    }

    package var key: PublicKey
    /// Pins that the user gave: the key's own, and `VAULT_ID`.
    package var pins: [Bytes32] = []
    /// The key was made for this vault id, as a passphrase's is. That shows the vault is the user's, but not that it
    /// is the one they expect at this path, since the file itself supplied it.
    package var isBoundToVault = false
    package var path: KnownPath?
    package var known: KnownVault?

    package init(key: PublicKey) { self.key = key }

    /// `forMerge` leaves a removed signer and a fork to the merge, which has its own rules for them.
    package func assess(_ vault: Vault, forMerge: Bool = false) throws -> Verdict {
        let roster = vault.roster
        guard pins.allSatisfy(roster.contains) else { throw VaultError.untrusted(.pinMissing) }
        if pins.isEmpty {
            if let path, path.id != vault.id { throw VaultError.untrusted(.otherVaultAtPath) }
            guard isBoundToVault || roster.founder == key || known?.isAccepted == true else {
                throw VaultError.untrusted(.unknownVault)
            }
        }
        var verdict = Verdict()
        let seen = path.flatMap { $0.id == vault.id ? $0.revisions : nil } ?? Revisions()
        verdict.isOlderRevision = vault.revision < seen.file
        for section in vault.sections where roster.hasSections {
            let mark = seen.sections[section.folder]
            guard mark?.digest != section.digest else { continue }
            // The section's revision is about to be remembered, and only its own signature vouches for that number.
            try section.checkSignature()
            if !verdict.isOlderRevision, seen.isBehind(section) { verdict.olderSections.append(section.folder) }
        }
        guard let known, !roster.contains(known.head) else {
            // Damaged local state is rewritten too. That forgets nothing, since the file's roster includes the known
            // one.
            verdict.bringsNewRoster = known?.head != roster.head || known?.isWhole(beside: vault.recipients) == false
            return verdict
        }
        guard let recipients = try? known.recipients() else { throw VaultError.untrusted(.damagedState) }
        if recipients.roster.covers(roster) {
            if let signer = vault.signer(revokedUnder: recipients.roster), !forMerge,
                !known.acceptedFiles.contains(vault.digest)
            {
                throw VaultError.untrusted(.signerRemoved(name: signer.name))
            }
            verdict.newerRecipients = recipients
            verdict.isBehindRevocation = recipients.roster.revokesAnything(in: roster)
        } else if roster.supersedes(recipients.roster) {
            verdict.bringsNewRoster = true
        } else if !roster.hasSameMembers(as: recipients.roster) {
            // Two owners may each merge the same fork. Their rosters then differ but have the same members, which is
            // accepted.
            // A pin from after the fork shows that the user chose this file's side of it. The vault id fits both sides.
            guard forMerge || !pins.allSatisfy(recipients.roster.contains) else {
                throw VaultError.untrusted(.forkedRoster)
            }
        }
        return verdict
    }
}
