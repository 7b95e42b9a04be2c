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

    /// Nil where the key does not open it.
    package let vault: Vault?
    let operation: Operation
    /// For a repair: the only names whose changes on their side count, each with the entry before the change.
    var only: [EntryName: Entry?]?
    /// The sides are the bases of merges that crossed, and the result is only the base of the next.
    package var joinsBases: Bool

    package init(_ vault: Vault?, for operation: Operation, joinsBases: Bool = false) {
        (self.vault, self.operation, self.joinsBases) = (vault, operation, joinsBases)
    }
}

extension MergeBase? {
    /// The members that each side stands for. As with text, a side that left the base's alone gives way to the other,
    /// unless that would undo a removal.
    func recipients(of mine: Vault, _ other: Vault) -> (ours: Recipients, theirs: Recipients) {
        let (ours, theirs) = (mine.recipients, other.recipients)
        guard let roster = self?.vault?.roster else { return (ours, theirs) }
        if theirs.roster.head == roster.head, !roster.hasRevocations(unknownTo: ours.roster) { return (ours, ours) }
        if self?.only == nil, ours.roster.head == roster.head, !roster.hasRevocations(unknownTo: theirs.roster),
            roster.supersedes(theirs.roster)
        {
            return (theirs, theirs)
        }
        return (ours, theirs)
    }
}
