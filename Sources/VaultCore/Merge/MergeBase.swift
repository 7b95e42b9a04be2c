/// What git gives a merge beyond its two sides.
package struct MergeBase: Sendable {
    package enum Operation: Sendable {
        /// Two branches come together, each with its whole history.
        case merge
        /// One commit's changes are made again, among others that nobody chose one by one.
        case rebase
        /// One commit that the user named is applied or taken out: a cherry-pick, a revert or a stash.
        case pick
    }

    /// Nil where both sides added the file.
    package let vault: Vault?
    let operation: Operation
    /// The only names whose changes on their side count.
    var only: Set<EntryName>?
    /// Changes that stand in for those of their side, under the same names.
    var redone = ChangedEntries()

    package init(_ vault: Vault?, for operation: Operation) {
        self.vault = vault
        self.operation = operation
    }

    /// In a merge, the copy of a section from the only side that has touched it. It is right as it is, even where it is an
    /// older one, which someone who writes the section would tell as new versions.
    func onlyChange(to folder: Folder, ours: Vault, theirs: Vault) -> Section? {
        guard operation == .merge, only == nil, let start = vault?.section(of: folder), start.sealed != nil,
            let mine = ours.section(of: folder), let other = theirs.section(of: folder), mine.epoch == other.epoch
        else { return nil }
        return mine.digest == start.digest ? other : other.digest == start.digest ? mine : nil
    }

    /// The members that each side stands for. As with text, a side that left the base's alone gives way to the other,
    /// unless that would undo a removal.
    func recipients(ours: Recipients, theirs: Recipients) -> (ours: Recipients, theirs: Recipients) {
        guard let roster = vault?.roster else { return (ours, theirs) }
        if theirs.roster.head == roster.head, !roster.hasRevocations(unknownTo: ours.roster) { return (ours, ours) }
        if only == nil, ours.roster.head == roster.head, !roster.hasRevocations(unknownTo: theirs.roster),
            roster.supersedes(theirs.roster)
        {
            return (theirs, theirs)
        }
        return (ours, theirs)
    }
}
