import VaultCore
import VaultSystem

extension Merger {
    /// Finishes a merge that git could not. Nil if git is not merging this vault.
    package func mergeGitSides(consent: Consent) throws -> [MergeSummary]? {
        guard let sides = try shared.git?.unmergedSides(), !sides.isEmpty else { return nil }
        return try sides.map { try merge(open($0), consent: consent) }
    }

    /// Merges as git's driver, into the file that this was opened on.
    package func mergeForGit(base: File, theirs: File, consent: Consent) throws -> MergeSummary {
        let copy = try open(ByteSource(reading: theirs), mayAsk: false)
        try requireDescent(from: ByteSource(reading: base), of: copy)
        return try merge(copy, consent: consent)
    }

    /// A merge only ever adds history. It cannot take one commit out, or take one without those before it.
    private func requireDescent(from source: ByteSource, of theirs: Vault) throws {
        guard source.size > 0 else { return }
        let base: Vault
        do { base = try open(source, mayAsk: false) } catch VaultError.locked, VaultError.notAVault {
            // Both sides open, so the base is from before this key joined, or before the file was sealed.
            return
        }
        guard try shared.vault.contains(base), try theirs.contains(base) else { throw GitError.lacksHistory }
    }
}
