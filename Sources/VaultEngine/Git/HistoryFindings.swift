import VaultCore

/// What a stretch of git's history holds that a later file must not have lost.
struct HistoryFindings {
    private(set) var dropped: [(commit: String, side: DroppedSide)] = []
    private(set) var revocations: [Revoking] = []
    private(set) var unreadableCount = 0
    /// Those that the key does not open in one of the commits.
    private(set) var closedFolders: Set<Folder> = []

    init(in history: GitHistory, of opened: UnlockedFile) throws {
        var verified: Roster?
        try history.walk(progress: opened.setup.interaction.progress("Reading git's history")) { source in
            let vault = try opened.open(copy: SealedFile(source), with: opened.identity.key, after: verified)
            verified = vault.roster
            return vault
        } _: { step in
            do { try examine(step, in: history) } catch is VaultError { unreadableCount += 1 }
        }
        if unreadableCount > 0 { try history.git.requireNoFilter() }
    }

    private mutating func examine(_ step: GitHistory.Step, in history: GitHistory) throws {
        if step.copy.isUnreadable { unreadableCount += 1 }
        guard let vault = step.copy.vault else { return }
        closedFolders.formUnion(vault.sections.filter { !$0.isReadable }.map(\.folder))
        let parents = step.parents.compactMap(\.vault)
        if vault.roster.hasAnyRevocation, parents.allSatisfy({ vault.roster.hasRevocations(unknownTo: $0.roster) }) {
            revocations.append(Revoking(commit: step.commit, recipients: vault.recipients))
        }
        for index in dropped.indices where history.commit(step.commit, descendsFrom: dropped[index].commit) {
            try dropped[index].side.follow(into: vault, from: parents)
        }
        let sides =
            try step.parents.count > 1
            ? droppedSides(of: step, giving: vault) : parents.map { try DroppedSide($0, rolledBackIn: vault) }
        dropped += sides.compactMap { $0 }.map { (step.commit, $0) }
    }

    private func droppedSides(of step: GitHistory.Step, giving result: Vault) throws -> [DroppedSide?] {
        guard !step.isTrivialMerge else { return [] }
        guard !step.parents.contains(where: \.isUnreadable) else { throw VaultError.locked(.notAMemberOfCopy) }
        return try zip(step.parents.dropFirst(), step.bases.map { try $0() }).flatMap { parent, base in
            try [(step.parents[0], parent), (parent, step.parents[0])].map { side, other in
                guard let side = side.vault, side.digest != result.digest else { return nil }
                // Where the other side deleted or moved the file, the commit's own stands for it.
                return try DroppedSide(side, mergedInto: other.vault ?? result, over: base, giving: result)
            }
        }
    }
}
