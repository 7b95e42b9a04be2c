import VaultCore
import VaultCrypto
import VaultSystem

/// The vault file, kept trustworthy: each time that it is read, it is set against the pins and local state.
final class SharedCopy: VaultCopy {
    private(set) var opened: UnlockedFile
    private(set) var verdict = Trust.Verdict()
    let notifier: Notifier
    private var knownPath: KnownPath?
    /// A merge has its own rules for a removed signer and for a fork.
    private let isForMerge: Bool
    /// Nil outside a git work tree, and for git's own drivers.
    private var watch: GitWatch?
    /// Members that git's history showed, kept here in case local state cannot be written.
    private var learned: Recipients?
    /// The members that this machine knew before it opened the file.
    private(set) lazy var rosterKnownEarlier: Roster? = try? knownAtOpening?.recipients().roster
    private let knownAtOpening: KnownVault?

    init(_ setup: Setup, isForMerge: Bool = false, anySize: Bool = false) throws {
        let file = VaultFile(try setup.locateVault())
        let state = LocalState(setup)
        self.isForMerge = isForMerge
        notifier = Notifier(setup.interaction)
        // State is read first: a writer that finishes in between must not make the file look old.
        knownPath = setup.remembers ? try state.known(path: file.path) : nil
        opened = try UnlockedFile(file, setup, anySize: anySize, known: state.known(id:))
        knownAtOpening = opened.known
        try accept(opened)
        if setup.remembers, setup.watchesGit, let git { watch = GitWatch(git, of: self) }
        try lookAtGit(beforeWriting: false)
    }

    var setup: Setup { opened.setup }
    var path: String { opened.file.path }
    var vault: Vault { opened.vault }
    var key: any MemberKey { opened.identity.key }
    var status: FileStatus? { opened.status }
    /// The newest known: the file's, or later ones that this machine has seen.
    var recipients: Recipients { verdict.newerRecipients ?? vault.recipients }
    var member: Member? { recipients.roster.member(key.publicKey) ?? vault.roster.member(key.publicKey) }
    /// Git must never undo a removal, so an old branch catches up with it before anything is added. It also catches up
    /// with someone who has come and gone, if that lets nobody in: what is written now is not exposed to them.
    var recipientsForWriting: Recipients {
        guard let newer = verdict.newerRecipients else { return vault.recipients }
        let isFree =
            newer.roster.hasRevocations(unknownTo: vault.roster) && membersAheadOfFile.isEmpty && hasWholeVault
        return verdict.isBehindRevocation || isFree ? newer : vault.recipients
    }
    /// Both in this file and among the newest members, which is what it takes to seal all of it anew.
    private var hasWholeVault: Bool { member?.access.isWholeVault == true && vault.sections.allSatisfy(\.isReadable) }
    /// Those whom the newest known members let do more than the file's do.
    var membersAheadOfFile: [Member] { verdict.newerRecipients?.roster.members(gainingOver: vault.roster) ?? [] }
    var highestRevisions: Revisions { KnownPath(vault, after: knownPath).revisions }
    var git: Git? { Git(file: path, variables: setup.variables) }

    func current() -> Vault? { vault }

    func refresh() throws {
        guard status == nil || FileStatus(path: path) != status else { return }
        if setup.remembers { knownPath = try LocalState(setup).known(path: path) }
        try accept(opened.readAgain())
        try lookAtGit(beforeWriting: false)
    }

    func draft() throws -> Draft {
        let draft = try Draft(base: vault, recipients: recipientsForWriting, key: key, time: setup.now())
        guard !verdict.isBehindRevocation || hasWholeVault else {
            throw VaultError.untrusted(.behindRevocation)
        }
        return draft
    }

    func seal(_ draft: Draft) throws -> Vault { try draft.sealed(after: highestRevisions) }

    func lock() throws -> VaultFile.Lock? { try opened.file.lock() }

    func didWrite(_ revision: Revision) {
        let earlier = vault
        let before = vault.roster
        let after = revision.vault.roster
        if after.head != before.head {
            let gaining = membersAheadOfFile.filter(after.members.contains)
            if !revision.isMerge, !gaining.isEmpty { notifier.tell(.caughtUpOnMembers(gaining: gaining)) }
            verdict = Trust.Verdict()
            if !remember(revision.vault.recipients), after.hasRevocations(unknownTo: before) {
                notifier.tell(.revocationNotRemembered)
            }
        }
        opened.vault = revision.vault
        opened.identity.key = revision.key
        opened.status = nil
        rememberRevision()
        watch?.didWrite(revision, over: earlier)
    }

    /// After the file was replaced on purpose by one that may be older.
    func forgetHigherRevisions() {
        knownPath = nil
        rememberRevision()
    }

    /// Takes in members from git's history, which follow the newest that were known.
    func learn(_ recipients: Recipients) throws {
        learned = recipients
        _ = remember(recipients)
        try accept(opened)
    }

    /// Refuses a write in the middle of a git conflict, and first does again whatever git has undone.
    func prepareToWrite() throws {
        guard let git = watch?.git ?? git else { return }
        try requireFinishedMerge(in: git)
        try refresh()
        try lookAtGit(beforeWriting: true)
        guard let watch, watch.undoesPurge || !watch.undoneForks.isEmpty else { return }
        var purged: [Entry] = []
        let before = recipientsForWriting.roster
        try write {
            var draft = try draft()
            for (_, fork) in watch.undoneForks {
                do {
                    draft.adopt(try draft.recipients.takingOverRevocations(of: fork, key: key, time: draft.time))
                } catch VaultError.untrusted(.forkNeedsOwner) { throw VaultError.untrusted(.undoneRemovalNeedsOwner) }
            }
            // Nobody can sign their own demotion.
            guard draft.recipients.roster.member(key.publicKey)?.access.includes(draft.access) == true else {
                throw VaultError.untrusted(.undoneRemovalNeedsOwner)
            }
            purged = try watch.redonePurges().filter { draft.writes($0.name) }
            for entry in purged { try draft.store(entry) }
            return draft.hasChanges ? Revision(vault: try seal(draft), key: key, mayErase: true) : nil
        }
        let gaining = vault.roster.members(gainingOver: before)
        if !gaining.isEmpty { notifier.tell(.caughtUpOnMembers(gaining: gaining)) }
        if !purged.isEmpty { notifier.tell(.purgedAgain(purged.map(\.name))) }
    }

    /// For a merge of a file, which git has no part in, and which would otherwise not know what git has reverted.
    func learnFromGit() throws { try watch?.look(beforeWriting: true) }

    /// Whether git waits for a merge of this file that has both sides, and no conflict left.
    func hasSettledGitMerge() throws -> Bool {
        guard let git, let conflict = try git.conflict(listing: git.indexListing()) else { return false }
        return try hasBothSides(of: conflict, in: git) && vault.conflictCount == 0
    }

    private func lookAtGit(beforeWriting: Bool) throws {
        guard !isForMerge else { return }
        try watch?.look(beforeWriting: beforeWriting)

        if verdict.isBehindRevocation { notifier.tell(.behindRevocation(hasGrants: !hasWholeVault)) }
        guard let watch else { return }
        if watch.undoesPurge { notifier.tell(.purgeUndone(hasGrants: !hasWholeVault)) }
        var named = Set<String>()
        for (commit, fork) in watch.undoneForks {
            let names = recipients.roster.members(revokedBy: fork.roster).map(\.name).filter {
                named.insert($0).inserted
            }
            if !names.isEmpty { notifier.tell(.removalUndone(names, commit: commit)) }
        }
    }

    /// A write on top of one side of a git conflict would look like its resolution, and lose the other side.
    private func requireFinishedMerge(in git: Git) throws {
        guard let conflict = try git.conflict(listing: git.indexListing()) else { return }
        guard try hasBothSides(of: conflict, in: git) else { throw VaultError.unfinishedGitMerge }
    }

    private func hasBothSides(of conflict: Git.Conflict, in git: Git) throws -> Bool {
        try refresh()
        let sides = try? GitSides(conflict, in: git) { try opened.open(copy: SealedFile($0), with: key) }
        return try sides?.areMerged(in: vault) == true
    }

    private func accept(_ next: UnlockedFile) throws {
        var next = next
        if let learned, (try? next.known?.recipients().roster.covers(learned.roster)) != true {
            next.known = next.known ?? KnownVault(learned)
            next.known?.remember(learned)
        }
        var trust = Trust(key: next.identity.key.publicKey)
        trust.pins = try next.pins()
        trust.isBoundToVault = next.identity.isBoundToVault
        trust.path = knownPath
        trust.known = next.known
        verdict = try trust.assess(next.vault, forMerge: isForMerge)
        opened = next
        // Where git tracks it, other branches have older copies as a matter of course, and history is looked at instead.
        if !isForMerge, verdict.isOlderRevision || !verdict.olderSections.isEmpty, let knownPath,
            git == nil || git?.indexListing() == .absent
        {
            notifier.tell(
                verdict.isOlderRevision
                    ? .olderRevision(found: vault.revision, seen: knownPath.revisions.file)
                    : .olderSections(verdict.olderSections))
        }
        if verdict.bringsNewRoster { _ = remember(vault.recipients) }
        rememberRevision()
    }

    /// Returns false if state cannot be written. That is no error: a CI runner's home may be read-only.
    private func remember(_ recipients: Recipients) -> Bool {
        !setup.remembers || (try? LocalState(setup).remember(recipients)) != nil
    }

    private func rememberRevision() {
        // A pin lets another vault pass for one command. Only `trust` rebinds the path.
        guard setup.remembers, knownPath == nil || knownPath?.id == vault.id else { return }
        if (try? LocalState(setup).remember(vault, at: path, earlier: knownPath)) != nil {
            knownPath = KnownPath(vault, after: knownPath)
        }
    }
}
