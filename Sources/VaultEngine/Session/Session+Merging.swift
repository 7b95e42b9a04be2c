import VaultCore

package enum MergeResult: Sendable {
    case merged(Merge)
    /// Nothing was written. A person must see `suspect` first.
    case needsConsent(Merge)
}

extension Session {
    /// Opens another copy of this vault and checks it, but for what `merge` decides. `mayAsk` allows a prompt for a
    /// passphrase that was changed in that copy.
    package func openCopy(_ source: ByteSource, mayAsk: Bool = true) throws(VaultError) -> Vault {
        let sealed = try SealedFile(source)
        guard sealed.id == vault.id else { throw .untrusted(.differentVaults) }
        for key in [key] + otherKeys {
            do {
                return try Self.open(sealed, as: Identity(key: key), setup: setup, known: known, roster: vault.roster)
            } catch .locked(.notAMember) {}
        }
        guard mayAsk, member?.salt != nil, !sealed.locks.isEmpty else { throw .locked(.notAMemberOfCopy) }
        let found = try setup.withPassphrase(
            for: .otherCopy, variable: "VAULT_NEW_PASSPHRASE", missing: .notAMemberOfCopy, wrong: .wrongPassphrase,
            open: KeyFinder(setup: setup, file: sealed, known: nil).identity(by:))
        otherKeys.append(found.key)
        return try Vault(sealed, key: found.key, verified: [vault.roster.head])
    }

    /// Merges `copy`, from `openCopy`, into the file in one write. Conflicts are kept in the result, as
    /// `vault.conflictCount` says. `vault.file.source` is the merged file afterwards.
    package func merge(_ copy: Vault, consent: Bool) throws(VaultError) -> MergeResult {
        try write { () throws(VaultError) in
            let keys = [key] + otherKeys
            let merge = try Merge(
                ours: vault, theirs: copy, keys: keys, known: known?.team(), floor: highestRevision, time: setup.now())
            guard try pins().allSatisfy(merge.vault.roster.contains) else { throw .untrusted(.pinMissing) }
            guard consent || !merge.needsConsent else { return (nil, .needsConsent(merge)) }
            guard merge.outcome != .ours else { return (nil, .merged(merge)) }
            // The merge never opens pages that both sides list, and a damaged one must not replace ours.
            try merge.checkPagesTaken(from: copy)
            let next = keys.first { merge.vault.roster.member($0.publicKey) != nil } ?? key
            return ((merge.vault, next), .merged(merge))
        }
    }
}
