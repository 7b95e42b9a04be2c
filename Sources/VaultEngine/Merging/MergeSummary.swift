import VaultCore
import VaultCrypto

/// What a merge did, or would do.
package struct MergeSummary: Sendable {
    private let merge: Merge
    /// Entries to which the other side brought something.
    package internal(set) var incoming: [EntryName]
    package internal(set) var changesFile: Bool
    /// Entries changed on a side that a since removed or demoted writer could sign. A person must accept them.
    package internal(set) var suspect: [EntryName]

    init(_ merge: Merge) {
        self.merge = merge
        suspect = merge.suspect
        incoming = merge.incoming
        changesFile = merge.outcome != .ours
    }

    func follows(_ pin: Bytes32) -> Bool { merge.vault.roster.covers(pin: pin) }

    package var pin: Bytes32 { merge.vault.roster.head }
    /// Entries that both sides changed, and under which one of them erased.
    package var crossedErasures: [EntryName] { merge.crossedErasures }
    /// Entries in which a revert may not have held, because the key does not open them in git's base.
    package var closedInBase: [EntryName] { merge.closedInBase }
    /// Members who have more than on our side. After merges that crossed, git's base can hide that ours took it back.
    package var incomingMembers: [Member] { merge.incomingMembers }
    /// Members who gain access although no change that is being merged gave it to them.
    package var sideEffectMembers: [Member] { merge.sideEffectMembers }
    /// Members whose addition git could not take back.
    package var unrevertedMembers: [Member] { merge.unrevertedMembers }

    /// Who signed the side that the result is built on, if they may no longer write.
    package var revokedSigner: Member? { merge.revokedSigner }
    package var fork: ClosedFork { merge.fork }
}
