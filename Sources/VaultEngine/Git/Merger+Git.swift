import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

extension Merger {
    func conflict(in git: Git) throws -> GitConflict? {
        try GitConflict(git.stages(), in: git, key: shared.key) { try self.open($0) }
    }

    /// Finishes a merge that git could not. Nil if git is not merging this vault.
    package func mergeGitSides(consent: Consent) throws -> [MergeSummary]? {
        guard !shared.setup.variables.turnsGitOff, let git = shared.setup.git(at: shared.path),
            let conflict = try conflict(in: git)
        else { return nil }
        if conflict.isDeletedOnOneSide { notifier.tell(.fileGoneOnOneSide) }
        guard try !conflict.isMerged(in: shared.vault) else {
            return try closeFork(consent: consent).map { [$0] } ?? []
        }
        try askGit()
        let rebase = try git.operation().rebaseFolder.map(RebaseConsent.init)
        var coversRebase = false
        let summaries = try write { summary in
            var summary = summary
            // Consent in a rebase covers the commits that are still to come, so their changes are shown too.
            if rebase != nil, !summary.suspect.isEmpty, let last = try lastCopy(ofRebaseIn: git) {
                let later = try VaultChanges(from: conflict.theirs, to: last).entries.map(\.name)
                summary.suspect = Set(summary.suspect + later).sorted()
                coversRebase = true
            }
            try consent(summary)
        } steps: {
            let merge = try merged(conflict.ours, conflict.theirs, base: conflict.base)
            let (present, sides) = (shared.vault, [conflict.ours, conflict.theirs])
            guard !sides.contains(where: { $0.digest == present.digest }) else { return [merge] }
            // Someone has changed one side's file since git stopped, and that must stay too.
            let start = try sides.first(where: present.contains).map { MergeBase($0, for: .merge) }
            return [merge, try merged(present, merge.vault, base: start)]
        }
        if coversRebase, let pin = summaries.last?.pin { try rebase?.record(pin) }
        return summaries
    }

    /// Merges as git's driver, into the file that this was opened on.
    package func mergeForGit(base: File, theirs: File, joinsBases: Bool, consent: Consent) throws -> MergeSummary {
        let operation = try shared.setup.git(at: shared.path)?.operation()
        let open = { (source: ByteSource) in try self.open(source, mayAsk: false) }
        let copy = try open(ByteSource(reading: theirs))
        var base = try MergeBase(ByteSource(reading: base), for: operation?.kind ?? .merge, opening: open)
        base?.joinsBases = joinsBases
        try askGit()
        let before = shared.vault.roster
        let summary = try merge(copy, base: base) {
            if operation?.rebaseFolder.map(RebaseConsent.init)?.covers($0) != true { try consent($0) }
        }
        // The same fork may be merged on another branch before any command has seen this result.
        if !before.contains(summary.pin), !copy.roster.contains(summary.pin) {
            try? LocalState(shared.setup).remember(shared.vault.recipients)
        }
        return summary
    }

    /// The vault at the tip of the branch that is being rebased. Nil where a reset has since moved `ORIG_HEAD` off it.
    private func lastCopy(ofRebaseIn git: Git) throws -> Vault? {
        guard let tip = try git.commit("ORIG_HEAD"), let applying = try git.commit("REBASE_HEAD"),
            try git.ask(["merge-base", "--is-ancestor", applying, tip]) != nil
        else { return nil }
        return try git.file(in: tip).flatMap { try? open($0, mayAsk: false) }
    }
}

/// The members under which a person accepted the changes of a whole rebase. It lies among git's notes on that rebase, so
/// that it ends with it.
private struct RebaseConsent {
    private let path: String

    init(in folder: String) { path = Path.join(folder, "vault-consent") }

    func record(_ pin: Bytes32) throws { try File.appending(to: path).write(Bytes((pin.hex + "\n").utf8)) }

    func covers(_ summary: MergeSummary) -> Bool {
        let pins = (try? File.reading(path).readAll(limit: 1 << 20).columns) ?? []
        return !summary.fork.isContested && summary.sideEffectMembers.isEmpty
            && pins.contains { (try? Bytes32(pin: $0)).map(summary.follows) == true }
    }
}
