import VaultCore

/// The vault on this machine: found, opened with the user's key, and judged trustworthy. The command line and the
/// library both work through it.
package final class Store: EntryStore {
    let shared: SharedCopy
    /// Asked before a change of members lets in others, whom only another copy has. It throws to refuse.
    package var admit: ([Member]) throws -> Void = { _ in throw VaultError.roleTooLow(needed: .owner) }

    private lazy var gitGuard = GitGuard(for: shared.opened.file, setup, notifier)

    package init(_ setup: Setup) throws {
        let notifier = Notifier(setup.interaction)
        shared = try SharedCopy(setup, notifier)
        super.init(shared: shared, local: LocalCopy(beside: shared), setup: setup, notifier: notifier)
        warnOfAge()
    }

    package var setup: Setup { shared.setup }
    package var path: String { shared.path }
    package var identity: Identity { shared.opened.identity }
    package var info: VaultInfo { VaultInfo(shared.vault, path: path) }
    /// Whose key is in use.
    package var member: Member? { shared.member }
    /// The newest that this machine has seen, which an old copy of the file may lack.
    package var newestMembers: [Member] { shared.recipients.roster.members }

    /// For failing before anything is typed. The write checks again.
    package func require(_ role: Role) throws {
        guard shared.recipients.roster.allows(shared.key.publicKey, as: role) else {
            throw VaultError.roleTooLow(needed: role)
        }
    }

    /// As `require`, for a change to one entry.
    package func requireWriting(_ name: EntryName, in scope: Scope) throws {
        guard scope == .shared else { return }
        guard let role = shared.recipients.roster.member(shared.key.publicKey)?.access.role(in: name.text.utf8) else {
            throw member?.access.isWholeVault == false
                ? VaultError.outsideGrants(name.text) : .roleTooLow(needed: .writer)
        }
        guard role >= .writer else { throw VaultError.roleTooLow(needed: .writer) }
    }

    /// Whether the member's grants cover the folder `prefix`, or the entry of that name.
    package func mayRead(_ prefix: String) -> Bool { shared.vault.reads(prefix) }

    package override func refresh() throws {
        try super.refresh()
        warnOfAge()
    }

    /// Whether git waits for a merge of this file that has both sides, and no conflict left.
    package func hasSettledGitMerge() throws -> Bool { try gitGuard?.hasSettledMerge(in: shared) ?? false }

    /// For failing before a long edit, where git would refuse the write. That asks again.
    package func requireGitAllowsWriting(in scope: Scope) throws { try prepareToWrite(in: scope) }

    override func prepareToWrite(in scope: Scope) throws {
        if scope == .shared { try gitGuard?.prepare(shared) }
    }

    /// In git, other branches and commits have older copies as a matter of course.
    private func warnOfAge() {
        guard case let notices = shared.signsOfAge, !notices.isEmpty, setup.git(at: path) == nil else { return }
        notices.forEach(notifier.tell)
    }
}
