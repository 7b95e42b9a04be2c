import VaultCore
import VaultCrypto
import VaultSystem

/// A vault file opened only to have other copies merged into it. A removed signer or a fork is left to the merge's own
/// rules, so no entry can be read through it.
package final class Merger {
    /// Asked, with no lock held, about a merge that a person must see first. It throws to refuse.
    package typealias Consent = (MergeSummary) throws -> Void

    let shared: SharedCopy
    /// Keys that opened another copy, after a change of passphrase elsewhere.
    private var otherKeys: [any MemberKey] = []

    package convenience init(_ setup: Setup) throws { self.init(into: try SharedCopy(setup, isForMerge: true)) }

    init(into shared: SharedCopy) { self.shared = shared }

    package func conflicts() throws -> [EntryName] { try shared.vault.conflicts() }

    /// Merges another copy in one write. Conflicts are kept in the result.
    package func merge(_ file: File, consent: Consent) throws -> MergeSummary {
        try merge(open(ByteSource(reading: file)), consent: consent)
    }

    /// Opens another copy of this vault. `mayAsk` allows a prompt for a passphrase that was changed in that copy.
    func open(_ source: ByteSource, mayAsk: Bool = true) throws -> Vault {
        let sealed = try SealedFile(source)
        for key in [shared.key] + otherKeys {
            do { return try shared.opened.open(copy: sealed, with: key) } catch VaultError.locked(.notAMember) {}
        }
        guard mayAsk, shared.member?.salt != nil, !sealed.locks.isEmpty else {
            throw VaultError.locked(.notAMemberOfCopy)
        }
        let found = try shared.setup.withPassphrase(
            for: .otherCopy, variable: "VAULT_NEW_PASSPHRASE", missing: .notAMemberOfCopy, wrong: .wrongPassphrase,
            open: KeyFinder(setup: shared.setup, file: sealed, known: nil).identity(by:))
        otherKeys.append(found.key)
        return try shared.opened.open(copy: sealed, with: found.key)
    }

    func merge(_ copy: Vault, consent: Consent) throws -> MergeSummary {
        let first = try attemptMerge(copy, hasConsent: false)
        guard first.needsConsent else { return MergeSummary(first) }
        try consent(MergeSummary(first))
        return MergeSummary(try attemptMerge(copy, hasConsent: true))
    }

    /// Writes nothing if the merge needs a consent that it lacks.
    private func attemptMerge(_ copy: Vault, hasConsent: Bool) throws -> Merge {
        let keys = [shared.key] + otherKeys
        var result: Merge?
        try shared.write {
            let merge = try Merge(
                ours: shared.vault, theirs: copy, keys: keys, known: shared.opened.known?.recipients(),
                floor: shared.highestRevision, time: shared.setup.now())
            result = merge
            guard try shared.opened.pins().allSatisfy(merge.vault.roster.contains) else {
                throw VaultError.untrusted(.pinMissing)
            }
            guard merge.outcome != .ours, hasConsent || !merge.needsConsent else { return nil }
            // The merge never opens pages that both sides list, and a damaged one must not replace ours.
            try merge.checkPagesTaken(from: copy)
            let key = keys.first { merge.vault.roster.member($0.publicKey) != nil } ?? shared.key
            return Revision(vault: merge.vault, key: key)
        }
        guard let result else { throw VaultError.keptChanging(path: shared.path) }
        return result
    }
}
