import VaultCore

extension Store {
    /// Which shared secrets someone knows who no longer may, under whatever name they read them.
    package var exposure: Exposure { Exposure(shared.recipients.roster).comparingValues(in: shared.vault) }

    /// What `member` could read in the commits that this clone has. Whatever goes wrong, it must not stop their removal.
    func pastReading(by member: Member) -> PastReading {
        var reading = PastReading(by: member)
        // Someone with the whole vault can read each current secret under its own name.
        guard !member.access.isWholeVault, !setup.variables.turnsGitOff, let git = setup.git(at: path) else {
            return reading
        }
        do {
            let tips = try git.lines([
                "for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes", "refs/tags",
            ])
            let history = try GitHistory(git, of: shared.vault.id, revisions: tips + ["HEAD"])
            try history.walk(progress: setup.interaction.progress("Reading git's history"), opening: openWithoutAsking)
            { step in
                if let vault = step.copy.vault { try reading.takeIn(vault, after: step.parents.first?.vault) }
            }
            if try git.tips().isShallow { notifier.tell(.pastCommitsUnread) }
        } catch { notifier.tell(.pastCommitsUnread) }
        return reading
    }

    private func openWithoutAsking(_ source: ByteSource) throws -> Vault {
        try shared.opened.open(copy: SealedFile(source), with: shared.key)
    }
}
