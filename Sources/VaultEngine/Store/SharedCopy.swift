import VaultCore
import VaultCrypto
import VaultSystem

/// The vault file, judged each time that it is read. It knows nothing of git, and writes only what it is given.
final class SharedCopy: VaultCopy {
    typealias Judge = (Trust, Vault) throws -> Trust.Verdict

    private(set) var opened: UnlockedFile
    private var verdict = Trust.Verdict()
    private(set) var membership: Membership
    private var memory: PathMemory
    private let judge: Judge
    private let notifier: Notifier
    /// Members from git's history: the newest on this machine's line, and those on other lines.
    private var learned: Recipients?
    private(set) var forks: [Revoking] = []

    init(
        _ setup: Setup, _ notifier: Notifier, anySize: Bool = false, judge: @escaping Judge = { try $0.assess($1) }
    ) throws {
        let file = VaultFile(try setup.locateVault())
        self.judge = judge
        self.notifier = notifier
        // State is read first: a writer that finishes in between must not make the file look old.
        memory = try PathMemory(of: file.path, setup)
        opened = try UnlockedFile(file, setup, anySize: anySize, known: LocalState(setup).known(id:))
        membership = Membership(
            of: opened.vault, verdict: verdict, forks: [], key: opened.identity.key, time: setup.now())
        try accept(opened)
    }

    var setup: Setup { opened.setup }
    var path: String { opened.file.path }
    var vault: Vault { opened.vault }
    var key: any MemberKey { opened.identity.key }
    var status: FileStatus? { opened.status }
    /// The newest known: the file's, or later ones that this machine has seen.
    var recipients: Recipients { membership.newest }
    var member: Member? { membership.member }
    var highestRevisions: Revisions { KnownPath(vault, after: memory.known).revisions }

    /// What sets the file behind others that were seen here.
    var signsOfAge: [Notice] {
        var notices: [Notice] =
            verdict.isBehindRevocation ? [.behindRevocation(hasGrants: !membership.hasWholeVault)] : []
        if verdict.isOlderRevision, let seen = memory.known?.revisions.file {
            notices.append(.olderRevision(found: vault.revision, seen: seen))
        }
        if !verdict.olderSections.isEmpty { notices.append(.olderSections(verdict.olderSections)) }
        return notices
    }

    func current() -> Vault? { vault }

    func refresh() throws {
        if let status, let now = FileStatus(path: path), now == status { return }
        try memory.readAgain()
        try accept(opened.readAgain())
    }

    func draft() throws -> Draft {
        let draft = try Draft(base: vault, recipients: membership.forWriting, key: key, time: setup.now())
        try membership.requireAbleToCatchUp()
        return draft
    }

    func seal(_ draft: Draft) throws -> Vault { try draft.sealed(after: highestRevisions) }

    func lock() throws -> VaultFile.Lock? { try opened.file.lock() }

    func didWrite(_ revision: Revision) {
        let (before, after) = (vault.roster, revision.vault.roster)
        if after.head != before.head {
            if !revision.isMerge { tell(catchingUpFrom: before, to: after) }
            if !memory.remember(revision.vault.recipients), after.hasRevocations(unknownTo: before) {
                notifier.tell(.revocationNotRemembered)
            }
            verdict = Trust.Verdict()
        }
        (verdict.isOlderRevision, verdict.olderSections) = (false, [])
        opened.vault = revision.vault
        opened.identity.key = revision.key
        opened.status = nil
        findMembers()
        memory.remember(revisionOf: vault)
    }

    /// After the file was replaced on purpose by one that may be older.
    func forgetHigherRevisions() { memory.remember(revisionOf: vault, forgettingHigher: true) }

    /// Takes in members from git's history, so that the next write shuts out whom they did.
    func takeOver(_ revoking: [Revoking]) throws {
        var newest = verdict.newerRecipients ?? vault.recipients
        let start = newest.roster.head
        for later in revoking where !newest.roster.covers(later.roster) && later.roster.supersedes(newest.roster) {
            newest = later.recipients
        }
        let others = revoking.filter { !newest.roster.covers($0.roster) }
        if newest.roster.head != start {
            learned = newest
            _ = memory.remember(newest)
        }
        // Closing a fork signs a new record each time, and a write that is tried again must find the same.
        guard newest.roster.head != start || others.map(\.commit) != forks.map(\.commit) else { return }
        forks = others
        try accept(opened)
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
        trust.path = memory.known
        trust.known = next.known
        verdict = try judge(trust, next.vault)
        opened = next
        findMembers()
        if verdict.bringsNewRoster { _ = memory.remember(vault.recipients) }
        memory.remember(revisionOf: vault)
    }

    private func findMembers() {
        membership = Membership(of: vault, verdict: verdict, forks: forks, key: key, time: setup.now())
    }

    private func tell(catchingUpFrom before: Roster, to after: Roster) {
        let shutOut = before.members.filter { !membership.newest.roster.keeps($0) && !after.keeps($0) }
        if !shutOut.isEmpty { notifier.tell(.caughtUpOnRevocations(shutOut.map(\.name))) }
        let gaining = membership.aheadOfFile.filter(after.members.contains)
        if !gaining.isEmpty { notifier.tell(.caughtUpOnMembers(gaining: gaining)) }
    }
}
