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

    init(_ setup: Setup, isForMerge: Bool = false, anySize: Bool = false) throws {
        let file = VaultFile(try setup.locateVault())
        let state = LocalState(setup)
        self.isForMerge = isForMerge
        notifier = Notifier(setup.interaction)
        // State is read first: a writer that finishes in between must not make the file look old.
        knownPath = setup.remembers ? try state.known(path: file.path) : nil
        opened = try UnlockedFile(file, setup, anySize: anySize, known: state.known(id:))
        try accept(opened)
    }

    var setup: Setup { opened.setup }
    var path: String { opened.file.path }
    var vault: Vault { opened.vault }
    var key: any MemberKey { opened.identity.key }
    var status: FileStatus? { opened.status }
    /// The newest known: the file's, or later ones that this machine has seen.
    var recipients: Recipients { verdict.newerRecipients ?? vault.recipients }
    var member: Member? { recipients.roster.member(key.publicKey) ?? vault.roster.member(key.publicKey) }
    /// Git must never undo a removal, so an old branch catches up with it before anything is added.
    var recipientsForWriting: Recipients { verdict.isBehindRevocation ? recipients : vault.recipients }
    var highestRevision: Int { knownPath.flatMap { $0.id == vault.id ? $0.revision : nil } ?? 0 }
    var git: Git? { Git(file: path, variables: setup.variables) }

    func current() -> Vault? { vault }

    func refresh() throws {
        guard status == nil || FileStatus(path: path) != status else { return }
        if setup.remembers { knownPath = try LocalState(setup).known(path: path) }
        try accept(opened.readAgain())
    }

    func draft() throws -> Draft {
        try Draft(base: vault, recipients: recipientsForWriting, key: key, time: setup.now())
    }

    func seal(_ draft: Draft) throws -> Vault { try draft.sealed(after: highestRevision) }

    func lock() throws -> VaultFile.Lock? { try opened.file.lock() }

    func didWrite(_ revision: Revision) {
        let before = vault.roster
        let after = revision.vault.roster
        if after.head != before.head {
            if let newer = verdict.newerRecipients?.roster, !isForMerge {
                let gaining = newer.members(gainingOver: before).filter(after.members.contains)
                notifier.tell(.caughtUpOnMembers(gaining: gaining))
            }
            verdict = Trust.Verdict()
            if !remember(revision.vault.recipients), after.hasRevocations(unknownTo: before) {
                notifier.tell(.revocationNotRemembered)
            }
        }
        opened.vault = revision.vault
        opened.identity.key = revision.key
        opened.status = nil
        rememberRevision()
    }

    /// A write on top of one side of a git conflict would look like its resolution, and lose the other side.
    func requireFinishedMerge() throws {
        for side in try git?.unmergedSides() ?? [] {
            try refresh()
            guard let copy = try? opened.open(copy: SealedFile(side), with: key), try vault.contains(copy) else {
                throw VaultError.unfinishedGitMerge
            }
        }
    }

    private func accept(_ next: UnlockedFile) throws {
        var trust = Trust(key: next.identity.key.publicKey)
        trust.pins = try next.pins()
        trust.isBoundToVault = next.identity.isBoundToVault
        trust.path = knownPath
        trust.known = next.known
        verdict = try trust.assess(next.vault, forMerge: isForMerge)
        opened = next
        if !isForMerge { warnIfOld() }
        if verdict.bringsNewRoster { _ = remember(vault.recipients) }
        if !verdict.isOlderRevision { rememberRevision() }
    }

    private func warnIfOld() {
        if verdict.isBehindRevocation { notifier.tell(.behindRevocation) }
        if verdict.isOlderRevision, let knownPath, git == nil {
            notifier.tell(.olderRevision(found: vault.revision, seen: knownPath.revision))
        }
    }

    /// Returns false if state cannot be written. That is no error: a CI runner's home may be read-only.
    private func remember(_ recipients: Recipients) -> Bool {
        !setup.remembers || (try? LocalState(setup).remember(recipients)) != nil
    }

    private func rememberRevision() {
        // A pin lets another vault pass for one command. Only `trust` rebinds the path.
        guard setup.remembers, knownPath == nil || knownPath?.id == vault.id else { return }
        if (try? LocalState(setup).remember(vault, at: path, earlier: knownPath)) != nil {
            knownPath = KnownPath(id: vault.id, revision: vault.revision)
        }
    }
}
