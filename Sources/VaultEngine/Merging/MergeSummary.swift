import VaultCore

/// What a merge did, or would do.
package struct MergeSummary: Sendable {
    private let merge: Merge

    init(_ merge: Merge) { self.merge = merge }

    /// Entries to which the other side brought something.
    package var incoming: [EntryName] { merge.incoming }
    package var changesFile: Bool { merge.outcome != .ours }
    /// Entries changed on a side that a since removed or demoted writer could sign. A person must accept them.
    package var suspect: [EntryName] { merge.suspect }
    /// Who signed the side that the result is built on, if they may no longer write.
    package var revokedSigner: Member? { merge.revokedSigner }
    /// The members were changed on one side by an owner whom the other side had removed or demoted.
    package var isRosterContested: Bool { merge.isRosterContested }
    /// Removals and demotions taken over from the losing side of a fork.
    package var repeatedChanges: [MemberChange] { merge.repeatedChanges }
    /// Members whom only the losing side of a fork had added.
    package var droppedMembers: [Member] { merge.droppedMembers }
}
