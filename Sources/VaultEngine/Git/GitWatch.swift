import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// Notices what git did to the vault without running our driver: a removal or a purge that it undid, or a merge commit
/// that dropped one side. While neither the file nor HEAD's history changes, this starts no process.
final class GitWatch {
    let git: Git
    private unowned let shared: SharedCopy
    private let state: LocalState
    private let name: String
    private var record: GitRecord
    private var isStored: Bool
    private lazy var purgeLog = PurgeLog(beside: shared)

    init(_ git: Git, of shared: SharedCopy) {
        self.git = git
        self.shared = shared
        state = LocalState(shared.setup)
        name = "git/" + LocalState.name(forPath: shared.vault.id.hex + Path.join(git.folder, git.name))
        // Losing the record only means that history is looked at again.
        let stored = try? state.load(name, GitRecord.init(encoded:))
        record = stored ?? GitRecord()
        isStored = stored != nil
    }

    var undoesPurge: Bool { record.stamp.undoesPurge }

    /// Those rosters from history whose removals the file lacks, and cannot simply catch up with.
    var undoneForks: [RevokingCommit] {
        record.forks.filter { !shared.recipients.roster.members(revokedBy: $0.recipients.roster).isEmpty }
    }

    /// Looks at what is new since the last command. Where nothing can be remembered, as on a runner with a read-only
    /// home, every command would have to read all of history, so only a write does.
    func look(beforeWriting: Bool) throws {
        try lookAtHead(beforeWriting: beforeWriting)
        guard beforeWriting, !record.pulled.isEmpty else { return }
        // A removal binds whoever has pulled it, even if they changed branch before any command saw it.
        try tolerantOfGit { try takeRevocations(from: findings(upTo: record.pulled)) }
        record.pulled = []
        save()
    }

    private func lookAtHead(beforeWriting: Bool) throws {
        let reflog = Reflog(of: git)
        let isReplaced = record.stamp.file != shared.vault.digest
        let isDeepened = record.stamp.shallowMark != .zero && record.stamp.shallowMark != git.shallowMark
        let hasMoved = reflog.map { $0.size != record.stamp.reflogSize } ?? (isReplaced || beforeWriting)
        guard isReplaced || hasMoved || isDeepened else { return }
        if !isStored { save() }
        guard isStored || beforeWriting else { return }
        var stamp = record.stamp
        let (moves, areAll) = hasMoved ? reflog?.moves(since: stamp.reflogSize) ?? ([], false) : ([], true)
        // A pull can bring a purge and its revert at once, and leave the file as it was.
        let needsHistory = isDeepened || (hasMoved && (isReplaced || !areAll || !moves.allSatisfy(\.isPlainCommit)))
        if needsHistory, git.indexListing() != .absent {
            if isDeepened { (record.tips, record.reverted) = ([], []) }
            stamp.shallowMark = git.shallowMark
            record.pulled += moves.filter(\.takesInCommits).map(\.commit)
            try tolerantOfGit(readHistory)
            record.pulled.removeAll(where: record.tips.contains)
            save()
        }
        if isReplaced || needsHistory { stamp.undoesPurge = try lookForPurged(namingCopies: true) }
        stamp.file = shared.vault.digest
        stamp.reflogSize = reflog?.size ?? 0
        update(stamp)
    }

    /// A repository that git cannot read must not keep anyone from their secrets. `git check` reports it.
    private func tolerantOfGit(_ read: () throws -> Void) throws {
        do { try read() } catch VaultError.untrusted(let reason) {
            // History has shown that the file's own signer was removed.
            throw VaultError.untrusted(reason)
        } catch {}
    }

    /// The entries that hold a purged value, each with the purge done again.
    func redonePurges() throws -> [Entry] { try Purge.redone(purgeLog.all(), in: shared.vault).map(\.entry) }

    /// Returns whether a purge has to be done again.
    private func lookForPurged(namingCopies: Bool) throws -> Bool {
        let redone = try redonePurges()
        let holders = namingCopies ? try PurgedSecrets(of: shared).takeNewHolders(in: shared.vault, redone: redone) : []
        for name in holders { shared.notifier.tell(.holdsPurgedSecret(name)) }
        return !redone.isEmpty
    }

    private func log(_ purges: [Purge]) {
        purgeLog.add(purges)
        PurgedSecrets(of: shared).add(purges)
    }

    func didWrite(_ revision: Revision, over earlier: Vault) {
        var stamp = record.stamp
        if revision.mayErase {
            let purges = (try? Purge.between(earlier, and: shared.vault)) ?? []
            log(purges)
            stamp.undoesPurge = (try? lookForPurged(namingCopies: revision.isMerge || !purges.isEmpty)) != false
        }
        if revision.isMerge, !record.reverted.isEmpty, let changes = try? VaultChanges(from: earlier, to: shared.vault)
        {
            try? report(revived: changes.broughtIn.map { ($0.name, $0.id, "HEAD") })
        }
        stamp.file = shared.vault.digest
        if let (line, file) = git.missingBinaryAttribute() {
            shared.notifier.tell(.gitConvertsLineEnds(add: line, to: file))
        }
        try? setUpDrivers(noting: &stamp)
        update(stamp)
    }

    /// Without the driver, the first conflict in this clone could be committed with one side lost.
    private func setUpDrivers(noting stamp: inout GitRecord.Stamp) throws {
        guard let program = shared.setup.gitDriver, let configuration = git.configurationLackingDrivers(),
            case let hash = Hash.blake2b(Bytes(configuration.utf8)), hash != stamp.declinedSetup,
            try git.indexListing().map({ $0 != .absent }) ?? (git.run(["ls-files", "--", git.name])?.isEmpty == false)
        else { return }
        guard try !git.isSetupDeclined() else {
            stamp.declinedSetup = hash
            return
        }
        try git.setUp(program: program())
        shared.notifier.tell(.gitWasSetUp)
    }

    private func readHistory() throws {
        guard let head = try git.line(["rev-parse", "--verify", "--quiet", "HEAD"]), !record.tips.contains(head) else {
            return
        }
        let found = try findings(upTo: [head])
        log(found.purges.map(\.purge))
        PurgedSecrets(of: shared).add(found.distrustedPurges)
        try takeRevocations(from: found)
        for (commit, side) in found.dropped {
            let count =
                try side.entries(lostIn: shared.vault).count
                + Set(side.memberChanges(lostIn: shared.vault).map(\.name)).count
            if count > 0 { shared.notifier.tell(.droppedByMerge(commit: commit, count: count)) }
        }
        record.reverted = found.reverted
        try report(revived: found.revived)
        record.tips.append(head)
    }

    /// In the commits that have not been looked at.
    private func findings(upTo heads: [String]) throws -> HistoryFindings {
        try HistoryFindings(
            in: GitHistory(git, of: shared.vault.id, revisions: heads + record.tips.map { "^" + $0 }),
            of: shared.opened,
            known: record.tips.isEmpty ? nil : shared.rosterKnownEarlier, reverted: record.reverted)
    }

    private func takeRevocations(from found: HistoryFindings) throws {
        for (commit, recipients) in found.revocations where !shared.recipients.roster.covers(recipients.roster) {
            if recipients.roster.supersedes(shared.recipients.roster) {
                try shared.learn(recipients)
            } else {
                record.forks.append((commit, recipients))
            }
        }
        record.forks.removeAll { shared.recipients.roster.covers($0.recipients.roster) }
    }

    /// A revert on a branch that has not been merged takes nothing out of this one.
    private func report(revived: [(name: EntryName, id: VersionID, parent: String)]) throws {
        guard !revived.isEmpty else { return }
        let commits = Dictionary(
            record.reverted.flatMap { value in value.id.family.map { ($0, [value.commit]) } }, uniquingKeysWith: +)
        for (name, id, parent) in revived {
            guard let reverts = commits[id], try shared.vault.entry(name)?.currentSecretIDs.contains(id) == true,
                try reverts.contains(where: { try git.commit(parent, descendsFrom: $0) })
            else { continue }
            shared.notifier.tell(.revertedValueIsBack(name))
        }
    }

    private func update(_ stamp: GitRecord.Stamp) {
        guard stamp != record.stamp else { return }
        record.stamp = stamp
        if !isStored || !state.overwriteStart(of: name, with: stamp.encoded) { save() }
    }

    private func save() { isStored = (try? state.save(name) { record.encoded }) != nil }
}
