import VaultCore

/// What a stretch of git's history holds that a later file must not have lost.
struct HistoryFindings {
    private(set) var dropped: [(commit: String, side: DroppedSide)] = []
    private(set) var purges: [(commit: String, purge: Purge)] = []
    /// Those whose signer may no longer write. They are not done again, but what they erased is still watched for.
    private(set) var distrustedPurges: [Purge] = []
    private(set) var revocations: [RevokingCommit] = []
    private(set) var reverted: [RevertedValue]
    /// Theirs, also after a move.
    private var revertedIDs: Set<VersionID>
    /// Such values that a later commit has, each with a parent of that commit which lacks it.
    private(set) var revived: [(name: EntryName, id: VersionID, parent: String)] = []
    private(set) var unreadableCount = 0
    /// Those that the key does not open in one of the commits.
    private(set) var closedFolders: Set<Folder> = []
    /// The newest members so far. What a commit says counts only if its signer may write under them.
    private var newest: Roster?

    /// `reverted` is from the history before this stretch.
    init(in history: GitHistory, of opened: UnlockedFile, known: Roster?, reverted: [RevertedValue] = []) throws {
        self.reverted = reverted
        revertedIDs = Set(reverted.flatMap(\.id.family))
        newest = known
        var verified: Roster?
        try history.walk { source in
            let vault = try opened.open(copy: SealedFile(source), with: opened.identity.key, after: verified)
            verified = vault.roster
            return vault
        } _: { step in
            do {
                if step.parents.count > 1 { try findRevived(inMerge: step) }
                if !step.isTrivialMerge { try examine(step) }
            } catch is VaultError { unreadableCount += 1 }
        }
    }

    private mutating func examine(_ step: GitHistory.Step) throws {
        guard let vault = step.copy.vault else {
            if step.copy.isUnreadable { unreadableCount += 1 }
            return
        }
        closedFolders.formUnion(vault.sections.filter { !$0.isReadable }.map(\.folder))
        let parents = step.parents.compactMap(\.vault)
        if step.parents.count > 1 { try findDroppedSides(of: step, result: vault) }
        if newest.map(vault.roster.supersedes) != false { newest = vault.roster }
        let isNew = { (roster: Roster) in parents.allSatisfy { roster.hasRevocations(unknownTo: $0.roster) } }
        if vault.roster.hasAnyRevocation, isNew(vault.roster) { revocations.append((step.commit, vault.recipients)) }
        let isSignerRevoked =
            newest.map { $0.covers(vault.roster) && !$0.allows(vault.signer.key, as: .writer) } ?? false
        guard let parent = parents.first else { return }
        let difference = try Difference(vault, parent)
        if step.parents.count == 1 {
            for index in dropped.indices { dropped[index].side.follow(through: difference) }
            if let side = try DroppedSide(parent, rolledBackIn: vault) { dropped.append((step.commit, side)) }
        }
        let changes = VaultChanges(difference)
        if changes.entries.contains(where: \.erasesHistory) {
            let found = try Purge.between(parent, and: vault)
            if isSignerRevoked { distrustedPurges += found } else { purges += found.map { (step.commit, $0) } }
        }
        guard step.parents.count == 1 else { return }
        noteRevived(in: changes, since: step.parentIDs[0])
        revertedIDs.formUnion(changes.takenOut.flatMap(\.family))
        reverted += changes.takenOut.map { RevertedValue(id: $0, commit: step.commit) }
    }

    /// Either parent may be the one with the revert.
    private mutating func findRevived(inMerge step: GitHistory.Step) throws {
        guard !reverted.isEmpty, let result = step.copy.vault else { return }
        for (id, parent) in zip(step.parentIDs, step.parents) {
            if let parent = parent.vault { noteRevived(in: try VaultChanges(from: parent, to: result), since: id) }
        }
    }

    private mutating func noteRevived(in changes: VaultChanges, since parent: String) {
        revived += changes.broughtIn.filter { revertedIDs.contains($0.id) }.map { ($0.name, $0.id, parent) }
    }

    private mutating func findDroppedSides(of step: GitHistory.Step, result: Vault) throws {
        let bases = step.bases.compactMap(\.vault)
        guard !step.bases.contains(where: \.isUnreadable), !step.parents.contains(where: \.isUnreadable) else {
            unreadableCount += 1
            return
        }
        let sides = step.parents.compactMap(\.vault)
        let inherited = try sides.map { try followLosses(of: $0, among: sides, since: bases) }
        for (side, inherited) in zip(sides, inherited) where side.digest != result.digest {
            // Where both sides added the file, there is no base.
            let starts: [Vault?] = bases.isEmpty ? [nil] : bases
            if let found = try DroppedSide(side, sinceEachOf: starts, missingFrom: result, inherited: inherited) {
                dropped.append((step.commit, found))
            }
        }
    }

    /// Returns the names that `loser` lacks because an earlier merge dropped them.
    private mutating func followLosses(of loser: Vault, among sides: [Vault], since bases: [Vault]) throws -> Set<
        EntryName
    > {
        var names = Set<EntryName>()
        for index in dropped.indices {
            for holder in sides where holder.digest != loser.digest {
                for base in bases {
                    try names.formUnion(
                        dropped[index].side.follow(from: loser, into: holder, since: base, isOnlyBase: bases.count == 1)
                    )
                }
            }
        }
        return names
    }
}
