import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

extension Merger {
    /// In git's notes on a rebase: the members under which its changes were accepted.
    private static let consentFile = "vault-consent"

    /// Finishes a merge that git could not. Nil if git is not merging this vault.
    package func mergeGitSides(consent: Consent) throws -> [MergeSummary]? {
        guard let git = shared.git, let conflict = try git.conflict(listing: git.indexListing()) else { return nil }
        let sides = try GitSides(conflict, in: git) { try open($0) }
        if conflict.ours == nil || conflict.theirs == nil { shared.notifier.tell(.fileGoneOnOneSide) }
        guard try !sides.areMerged(in: shared.vault) else {
            if let closed = try closeFork(consent: consent) { return [closed] }
            // Our side can be enough only because git may not undo a purge, and that must be said.
            let merge = try? merged(sides.ours, sides.theirs, base: sides.base)
            guard let merge, merge.outcome == .ours else { return [] }
            var summary = MergeSummary(merge)
            summary.hasGitBase = conflict.base != nil
            if notePurges(in: sides.theirs, since: sides.base) { summary.copiesOfPurged = try copiesOfPurged() }
            return [summary]
        }
        notePurges(in: sides.theirs, since: sides.base)
        var coversRebase = false
        var summaries = try write { summary in
            let whole = try wholeRebase(of: summary, in: git, applying: sides.theirs)
            try consent(whole ?? summary)
            if whole != nil { coversRebase = true }
        } steps: {
            let merge = try merged(sides.ours, sides.theirs, base: sides.base)
            let present = shared.vault
            guard present.digest != sides.ours.digest, present.digest != sides.theirs.digest else { return [merge] }
            // Someone has changed the file since git stopped, and that must stay too.
            return [merge, try merged(present, merge.vault)]
        }
        summaries[0].hasGitBase = conflict.base != nil
        if coversRebase, let folder = git.rebaseFolder, let pin = summaries.last?.pin {
            try File.appending(to: Path.join(folder, Self.consentFile)).write(Bytes((pin.hex + "\n").utf8))
        }
        return summaries
    }

    /// Merges as git's driver, into the file that this was opened on.
    package func mergeForGit(base: File, theirs: File, consent: Consent) throws -> MergeSummary {
        let git = shared.git
        let copy = try open(ByteSource(reading: theirs), mayAsk: false)
        let start = try ByteSource(reading: base)
        let base = try GitSides.base(start, for: git?.operation ?? .merge) { try open($0, mayAsk: false) }
        let bringsPurge = notePurges(in: copy, since: base)
        let before = shared.vault.roster
        var summary = try merge(copy, base: base) { if !isAccepted($0, in: git) { try consent($0) } }
        summary.hasGitBase = start.size > 0
        if bringsPurge, !summary.changesFile { summary.copiesOfPurged = try copiesOfPurged() }
        // The same fork may be merged on another branch before any command has seen this result.
        if !before.contains(summary.pin), !copy.roster.contains(summary.pin) {
            try? LocalState(shared.setup).remember(shared.vault.recipients)
        }
        return summary
    }

    /// After a squash or a pick, history does not show the commit that purged a value of which our side keeps a copy.
    @discardableResult
    private func notePurges(in theirs: Vault, since base: MergeBase?) -> Bool {
        guard let start = base?.vault, let purges = try? Purge.between(start, and: theirs) else { return false }
        PurgedSecrets(of: shared).add(purges)
        return !purges.isEmpty
    }

    /// No later command looks at a file that has not changed.
    private func copiesOfPurged() throws -> [EntryName] {
        try PurgedSecrets(of: shared).takeNewHolders(in: shared.vault, redone: [])
    }

    /// Consent in a rebase covers the commits that are still to come, so their changes are shown too. Nil elsewhere.
    private func wholeRebase(of summary: MergeSummary, in git: Git, applying theirs: Vault) throws -> MergeSummary? {
        guard let folder = git.rebaseFolder, !summary.suspect.isEmpty,
            let tip = Git.text(of: Path.join(folder, "orig-head"))?.trimmed,
            let source = try git.file(git.name, at: tip),
            let last = try? open(source, mayAsk: false)
        else { return nil }
        var summary = summary
        summary.suspect = try Set(summary.suspect + VaultChanges(from: theirs, to: last).entries.map(\.name)).sorted()
        return summary
    }

    private func isAccepted(_ summary: MergeSummary, in git: Git?) -> Bool {
        guard let folder = git?.rebaseFolder, !summary.isRosterContested, summary.sideEffectMembers.isEmpty,
            let pins = Git.text(of: Path.join(folder, Self.consentFile))?.split(separator: "\n")
        else { return false }
        return pins.contains { pin in (try? Bytes32(pin: String(pin))).map(summary.follows) == true }
    }
}
