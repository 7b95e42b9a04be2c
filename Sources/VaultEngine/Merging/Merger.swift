import VaultCore
import VaultCrypto
import VaultSystem

/// A vault file opened only to have other copies merged into it. A removed signer or a fork is left to the merge's own
/// rules, so no entry can be read through it.
package final class Merger {
    /// Asked, with no lock held, about a merge that a person must see first. It throws to refuse.
    package typealias Consent = (MergeSummary) throws -> Void

    let shared: SharedCopy
    let notifier: Notifier
    /// Keys that opened another copy, after a change of passphrase elsewhere.
    private var otherKeys: [any MemberKey] = []
    /// Lets an owner of only one side close a fork of the members, in favour of that side.
    package var overrulesFork = false
    /// A copy that this one and the next to be merged have both seen.
    var earlierCopy: Vault?

    package convenience init(_ setup: Setup) throws {
        let shared = try SharedCopy(setup, Notifier(setup.interaction)) { try $0.assess($1, forMerge: true) }
        self.init(into: shared)
    }

    init(into shared: SharedCopy) {
        self.shared = shared
        notifier = Notifier(shared.setup.interaction)
    }

    package func conflicts() throws -> [EntryName] { try shared.vault.conflicts() }

    /// Merges another copy in one write. Conflicts are kept in the result.
    package func merge(_ file: File, consent: Consent) throws -> MergeSummary {
        let copy = try open(ByteSource(reading: file))
        try askGit()
        return try merge(copy, consent: consent)
    }

    /// A merge seals one side's values to the other's members, so it must know of removals as any write does.
    func askGit() throws {
        try GitGuard(for: shared.opened.file, shared.setup, notifier)?.prepare(shared, isMerge: true)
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

    /// Closes a fork between the file's members and those that this machine knows. Nil if there is none.
    package func closeFork(consent: Consent) throws -> MergeSummary? {
        let roster = shared.vault.roster
        guard let known = try shared.opened.known?.recipients().roster, !known.covers(roster), !roster.supersedes(known)
        else { return nil }
        return try merge(shared.vault, consent: consent)
    }

    func merge(_ copy: Vault, base: MergeBase? = nil, consent: Consent) throws -> MergeSummary {
        try write(consent: consent) { [try merged(shared.vault, copy, base: base)] }[0]
    }

    /// As `merge`, for sync. A member who was made a reader, or lost a folder, while they had an edit of their own still gets the copy.
    func pull(_ copy: Vault, consent: Consent) throws -> MergeSummary {
        do { return try merge(copy, consent: consent) } catch VaultError.roleTooLow {
            return try replaceKeepingAside(with: copy)
        } catch VaultError.needsWriter(let folders, _) where folders.allSatisfy(wasWriter) {
            return try replaceKeepingAside(with: copy)
        }
    }

    private func wasWriter(of folder: Folder) -> Bool {
        shared.vault.roster.member(shared.key.publicKey)?.access.writes(folder) ?? false
    }

    /// One step of a merge, in memory. `known` stands for the members that this machine has seen.
    func merged(_ ours: Vault, _ theirs: Vault, base: MergeBase? = nil, known: Recipients? = nil) throws -> Merge {
        let merge = try Merge(
            ours: ours, theirs: theirs, base: base, keys: [shared.key] + otherKeys,
            known: known ?? shared.opened.known?.recipients(), floor: shared.highestRevisions, earlier: earlierCopy,
            overrules: overrulesFork,
            time: shared.setup.now())
        for fork in shared.forks {
            // Someone whom a fork removed must not gain what only one side had.
            let removed = merge.vault.roster.members(revokedBy: fork.roster)
            guard removed.allSatisfy({ ours.roster.keeps($0) && theirs.roster.keeps($0) }) || merge.outcome != .combined
            else {
                throw VaultError.untrusted(.undoneRemovalNeedsOwner(commit: fork.commit))
            }
        }
        // The merge never opens pages that both sides list, and a damaged one must not replace ours.
        try merge.checkPagesTaken(from: theirs)
        return merge
    }

    /// Writes what the last of `steps` gives, as `finish` leaves it. If a step needs consent, that is asked for first.
    func write(
        consent: Consent, finish: (Vault) throws -> Vault = { $0 }, steps: () throws -> [Merge]
    ) throws -> [MergeSummary] {
        var hasConsent = false
        while true {
            var merges: [Merge] = []
            try shared.write {
                merges = try steps()
                guard hasConsent || !merges.contains(where: \.needsConsent) else { return nil }
                return try revision(finish(merges.last?.vault ?? shared.vault))
            }
            guard !hasConsent, merges.contains(where: \.needsConsent) else {
                if overrulesFork { try LocalState(shared.setup).accept(shared.vault, at: shared.path) }
                return merges.map(MergeSummary.init)
            }
            for merge in merges where merge.needsConsent { try consent(MergeSummary(merge)) }
            hasConsent = true
        }
    }

    private func revision(_ vault: Vault) throws -> Revision? {
        guard try shared.opened.pins().allSatisfy(vault.roster.contains) else {
            throw VaultError.untrusted(.pinMissing)
        }
        guard vault.digest != shared.vault.digest else { return nil }
        let key = otherKeys.first {
            vault.roster.member($0.publicKey) != nil && vault.roster.member(shared.key.publicKey) == nil
        }
        return Revision(vault: vault, key: key ?? shared.key, isMerge: true)
    }
}
