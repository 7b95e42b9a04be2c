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
    var undoneForks: [Recipients] {
        record.forks.filter { !shared.recipients.roster.members(revokedBy: $0.roster).isEmpty }
    }

    /// Looks at what is new since the last command. Where nothing can be remembered, as on a runner with a read-only
    /// home, every command would have to read all of history, so only a write does.
    func look(beforeWriting: Bool) throws {
        let reflog = git.ownFolder.flatMap { try? File.reading(Path.join($0, "logs/HEAD")) }
        let reflogSize = try reflog?.status().size ?? 0
        let isReplaced = record.stamp.file != shared.vault.digest
        let isNewHistory = reflog == nil ? isReplaced || beforeWriting : reflogSize != record.stamp.reflogSize
        guard isReplaced || isNewHistory else { return }
        if !isStored { save() }
        guard isStored || beforeWriting else { return }
        var stamp = record.stamp
        let needsHistory =
            isNewHistory && (isReplaced || !isOnlyCommits(reflog, from: stamp.reflogSize, to: reflogSize))
        if needsHistory, git.indexListing() != .absent {
            do { try readHistory() } catch VaultError.untrusted(let reason) {
                // History has shown that the file's own signer was removed.
                throw VaultError.untrusted(reason)
            } catch {
                // A repository that git cannot read must not keep anyone from their secrets. `git check` reports it.
            }
        }
        if isReplaced || needsHistory { stamp.undoesPurge = try lookForPurged(namingCopies: true) }
        stamp.file = shared.vault.digest
        stamp.reflogSize = reflogSize
        update(stamp)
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

    /// A plain commit records what this machine has seen already. A pull can bring a purge and its revert at once, and
    /// leave the file as it was.
    private func isOnlyCommits(_ reflog: File?, from start: Int, to end: Int) -> Bool {
        guard start < end, end - start < 1 << 20, let added = try? reflog?.read(at: start, count: end - start) else {
            return false
        }
        return added.split(separator: .lineFeed).allSatisfy { line in
            let action = line.drop { $0 != .tab }.dropFirst()
            return action.starts(with: "commit: ".utf8) || action.starts(with: "commit (initial): ".utf8)
        }
    }

    private func readHistory() throws {
        guard let head = try git.line(["rev-parse", "--verify", "--quiet", "HEAD"]), !record.tips.contains(head) else {
            return
        }
        let history = try GitHistory(git, revisions: [head] + record.tips.map { "^" + $0 })
        let found = try HistoryFindings(
            in: history, of: shared.opened, known: record.tips.isEmpty ? nil : shared.rosterKnownEarlier,
            reverted: record.reverted)
        log(found.purges.map(\.purge))
        PurgedSecrets(of: shared).add(found.distrustedPurges)
        for (_, recipients) in found.revocations where !shared.recipients.roster.covers(recipients.roster) {
            if recipients.roster.supersedes(shared.recipients.roster) {
                try shared.learn(recipients)
            } else {
                record.forks.append(recipients)
            }
        }
        record.forks.removeAll { shared.recipients.roster.covers($0.roster) }
        try report(found)
        record.reverted = found.reverted
        record.tips.append(head)
        save()
    }

    private func report(_ found: HistoryFindings) throws {
        let vault = shared.vault
        for (commit, side) in found.dropped {
            let count = try side.entries(lostIn: vault).count + side.memberChanges(lostIn: vault).count
            if count > 0 { shared.notifier.tell(.droppedByMerge(commit: commit, count: count)) }
        }
        for (name, id) in found.revived where try vault.entry(name)?.heads.contains(where: { $0.id == id }) == true {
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
