import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// A vault opened to be set against git's history. It works while the file is refused for other uses, since that is when it is needed.
package final class GitReview {
    /// Something that a commit did, and that the current file lacks.
    package struct Finding: Sendable {
        package enum Kind: String, Sendable { case dropped, removal }

        package let commit: String
        package let kind: Kind
        package var entries: [EntryName] = []
        package var members: [String] = []
    }

    package struct Report: Sendable {
        package var findings: [Finding] = []
        /// Commits that the key in use cannot open.
        package var unreadableCount = 0
        /// Those that it does not open in some commit.
        package var closedFolders: [Folder] = []
        package var isShallow = false
    }

    /// Who signed one commit's file.
    package struct Signature: Sendable {
        /// Nil for the work tree.
        package let commit: String?
        package let name: String
        package let time: Timestamp
        package let mayStillWrite: Bool
    }

    package let merger: Merger
    let git: Git

    package init(_ setup: Setup) throws {
        merger = try Merger(setup)
        guard let git = setup.git(at: merger.shared.path) else {
            throw GitError.notInWorkTree(path: merger.shared.path)
        }
        self.git = git
    }

    var shared: SharedCopy { merger.shared }

    package func check() throws -> Report { try report(on: HistoryFindings(in: history(), of: shared.opened)) }

    /// Puts back all that `check` finds, in one write, and returns what that was.
    package func repair(overrulingFork: Bool, consent: Merger.Consent) throws -> (
        report: Report, merges: [MergeSummary]
    ) {
        merger.overrulesFork = overrulingFork
        let found = try HistoryFindings(in: history(), of: shared.opened)
        let report = try report(on: found)
        guard try merger.conflict(in: git)?.isMerged(in: shared.vault) != false else {
            throw VaultError.unfinishedGitMerge
        }
        guard !report.findings.isEmpty else {
            return (report, try merger.closeFork(consent: consent).map { [$0] } ?? [])
        }
        let before = shared.vault.roster
        let finish = { (vault: Vault) in try self.redoing(found, in: vault) }
        let merges = try merger.write(consent: consent, finish: finish) {
            var steps: [Merge] = []
            var current = shared.vault
            var known = try shared.opened.known?.recipients()
            // What one side gets back can take out a change of another, so each has a second turn.
            for (_, dropped) in found.dropped + found.dropped
            where try !dropped.entries(lostIn: current).isEmpty || !dropped.members(lostIn: current).isEmpty {
                let base = try dropped.base(forRepairing: current)
                let step = try merger.merged(current, dropped.side, base: base, known: known)
                steps.append(step)
                current = step.vault
                if known.map({ current.roster.covers($0.roster) }) != false { known = current.recipients }
            }
            return steps
        }
        // Taking over a removal takes over the changes of members that came before it.
        let told = report.findings.flatMap(\.members) + merges.flatMap(\.sideEffectMembers).map(\.name)
        let gaining = shared.vault.roster.members(gainingOver: before).filter { !told.contains($0.name) }
        if !gaining.isEmpty { merger.notifier.tell(.caughtUpOnMembers(gaining: gaining)) }
        return (report, merges)
    }

    package var pin: Bytes32 { shared.vault.roster.head }

    /// `vault` with history's removals done again.
    private func redoing(_ found: HistoryFindings, in vault: Vault) throws -> Vault {
        let time = shared.setup.now()
        var recipients = vault.recipients
        // This machine's own newest members come first, or the result could fork from them.
        let known = try shared.opened.known.map { [try $0.recipients()] } ?? []
        for other in known + found.revocations.map(\.recipients).reversed()
        where !recipients.roster.members(revokedBy: other.roster).isEmpty {
            recipients = try recipients.takingOverRevocations(
                of: other, key: shared.key, time: time, overrules: merger.overrulesFork)
        }
        var draft = try Draft(base: vault, recipients: recipients, key: shared.key, time: time)
        if recipients.roster.head != vault.roster.head { draft.resealAll() }
        return draft.hasChanges ? try shared.seal(draft) : vault
    }

    /// That of HEAD.
    func history() throws -> GitHistory {
        try GitHistory(git, of: shared.vault.id, revisions: git.tips().head.map { [$0] } ?? [])
    }

    private func report(on found: HistoryFindings) throws -> Report {
        let vault = shared.vault
        var findings = try found.dropped.map { commit, side in
            Finding(
                commit: commit, kind: .dropped, entries: try side.entries(lostIn: vault),
                members: side.members(lostIn: vault))
        }
        var named = Set<PublicKey>()
        for revoking in found.revocations {
            let members = vault.roster.members(revokedBy: revoking.roster).filter { named.insert($0.key).inserted }
            findings.append(Finding(commit: revoking.commit, kind: .removal, members: members.map(\.name)))
        }
        return Report(
            findings: findings.filter { !$0.entries.isEmpty || !$0.members.isEmpty },
            unreadableCount: found.unreadableCount, closedFolders: found.closedFolders.sorted(),
            isShallow: try git.tips().isShallow)
    }
}
