import VaultCore
import VaultSystem

/// Asks git what a write must know: is a merge unfinished, and does history hold a removal that the file lacks?
struct GitGuard {
    private let git: Git
    private let setup: Setup
    private let notifier: Notifier
    private let state: LocalState

    /// Nil outside a work tree, and with `VAULT_GIT=off`.
    init?(for file: VaultFile, _ setup: Setup, _ notifier: Notifier) {
        guard !setup.variables.turnsGitOff, let git = setup.git(at: file.path) else { return nil }
        self.git = git
        self.setup = setup
        self.notifier = notifier
        state = LocalState(setup)
    }

    /// Hands `shared` the removals that it must take over. A write on top of one side of a git conflict would look like its
    /// resolution and lose the other side, so that is refused, unless the write `isMerge` itself.
    func prepare(_ shared: SharedCopy, isMerge: Bool = false) throws {
        let program = setup.remembers ? setup.gitDriver : nil
        let wantsSetUp = Workers.Meanwhile { [git] in program != nil && (try? git.wantsSetUp()) == true }
        do {
            let stages = try git.stages()
            try shared.refresh()
            if !isMerge, try hasBothSides(of: stages, in: shared) == false { throw VaultError.unfinishedGitMerge }
            // Neither line ends nor drivers guard a secret, so a failure there does not stop the write.
            if try readNewCommits(into: shared), setup.remembers { try? warnOfLineEnds() }
            if let program, !stages.isEmpty, wantsSetUp.value() { try? setUpDrivers(program()) }
        } catch GitError.cannotAnswer(let reason) {
            // Alone in the vault, nobody has been removed who could read on.
            guard shared.membership.hasOthers else { return }
            throw VaultError.untrusted(.gitCannotAnswer(reason))
        }
    }

    /// Whether git waits for a merge of this file that has both sides, and no conflict left.
    func hasSettledMerge(in shared: SharedCopy) throws -> Bool {
        try shared.refresh()
        return try (try? hasBothSides(of: git.stages(), in: shared)) == true && shared.vault.conflictCount == 0
    }

    /// Nil where git has no conflict over the file.
    private func hasBothSides(of stages: [String: String], in shared: SharedCopy) throws -> Bool? {
        do {
            let conflict = try GitConflict(stages, in: git, key: shared.key) {
                try shared.opened.open(copy: SealedFile($0), with: shared.key)
            }
            return try conflict?.isMerged(in: shared.vault)
        } catch is VaultError { return false }
    }

    /// Returns whether HEAD or a branch is new to this machine.
    private func readNewCommits(into shared: SharedCopy) throws -> Bool {
        // Any `*.vault` is found wherever a commit has it, so a move or a driver's temporary name changes nothing. But another
        // key may open commits that this one does not.
        let place = git.name.hasSuffix(".vault") || !setup.remembers ? git.root : Path.join(git.folder, git.name)
        let id = shared.vault.id.hex
        let name = "history/" + LocalState.name(forPath: id + shared.key.publicKey.fingerprint + place)
        let oldName = "git/" + LocalState.name(forPath: id + Path.join(git.folder, git.name))
        let stored = try? state.load(name, GitRecord.init(encoded:))
        var record = stored ?? (try? state.load(oldName, GitRecord.init(encodedByRelease1_1:))) ?? GitRecord()
        let before = record.encoded
        let tips = try git.tips()
        // A shallow clone can gain older commits at any time, so all of it is read each time.
        let seen = tips.isShallow ? GitRecord() : record
        let search = { (starts: [String], known: [String]) in
            let history = try GitHistory(
                git, of: shared.vault.id, revisions: Set(starts).subtracting(known).sorted(), excluding: known)
            return try HistoryFindings(in: history, of: shared.opened)
        }
        let own = try search(tips.head.map { [$0] } ?? [], seen.heads)
        let others = try search(tips.branches, seen.heads + seen.branches + (tips.head.map { [$0] } ?? []))
        record.note(own.revocations + others.revocations)
        try shared.takeOver(record.revocations)
        for (commit, side) in own.dropped {
            let count = try side.entries(lostIn: shared.vault).count + side.members(lostIn: shared.vault).count
            if count > 0 { notifier.tell(.droppedByMerge(commit: commit, count: count)) }
        }
        if !tips.isShallow {
            if let head = tips.head, !record.heads.contains(head) { record.note(head: head) }
            record.branches = tips.branches
        }
        guard stored == nil || record.encoded != before else { return false }
        if setup.remembers { try? state.save(name) { record.encoded } }
        return true
    }

    private func warnOfLineEnds() throws {
        guard let scratch = setup.stateFolder.map({ Path.join($0, "empty.git") }),
            let (line, file) = try git.missingBinaryAttribute(askingThrough: scratch)
        else { return }
        notifier.tell(.gitConvertsLineEnds(add: line, to: file))
    }

    /// Without the driver, the first conflict in this clone could be committed with one side lost.
    private func setUpDrivers(_ program: String) throws {
        try git.setUp(program: program)
        notifier.tell(.gitWasSetUp)
    }
}
