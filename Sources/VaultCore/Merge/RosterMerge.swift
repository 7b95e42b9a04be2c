import VaultCrypto
import VaultText

/// What closing a fork of the members did. It is empty where there was none.
package struct ClosedFork: Sendable {
    /// Changes taken over from the losing side.
    package var repeated: [MemberChange] = []
    /// Members that only the losing side had. Their pins are not in the chain, so they must be added again.
    package var dropped: [Member] = []
    /// Members who stay, as the losing side had them, where they end up with less.
    package var droppedGains: [Member] = []
    /// One side's records were signed by an owner whom the other side had removed or demoted.
    package var isContested = false
}

/// Two rosters brought together.
struct RosterMerge {
    /// Who signs the record that closes a fork, should there be one.
    struct Closer {
        let key: any MemberKey
        let time: Timestamp
        /// Being an owner on the winning side is enough. Other machines then need the new pin.
        var overrules = false
        /// What the losing side gave to members who stay is taken over too.
        var keepsGains = true
    }

    let recipients: Recipients
    var fork = ClosedFork()

    /// The members of two copies, and those that this machine knows, so that no merge undoes a known removal.
    init(ours: Recipients, theirs: Recipients, known: Recipients?, closer: Closer) throws {
        guard let known else {
            try self.init(preferred: ours, other: theirs, closer: closer)
            return
        }
        let isForked = !ours.roster.supersedes(theirs.roster) && !theirs.roster.supersedes(ours.roster)
        // A fork that is closed already must not be closed a second time, in another way.
        let isClosed = isForked && known.roster.covers(ours.roster) && known.roster.covers(theirs.roster)
        let standIn = { (side: Recipients) -> Recipients in
            guard known.roster.covers(side.roster) else { return side }
            let isHarmless = known.roster.supersedes(side.roster) && !known.roster.revokesAnything(in: side.roster)
            return isHarmless && !isClosed ? side : known
        }
        let agreesWithKnown = { (side: Recipients) in
            side.roster.supersedes(known.roster) || known.roster.supersedes(side.roster)
        }
        let ours = standIn(ours)
        let theirs = standIn(theirs)
        // Our members win a fork, unless only theirs follow the line that this machine has seen.
        let theirsWin = !agreesWithKnown(ours) && agreesWithKnown(theirs)
        let merged = try RosterMerge(
            preferred: theirsWin ? theirs : ours, other: theirsWin ? ours : theirs, closer: closer)
        let result = merged.recipients.roster
        let isSameTeam = result.hasSameMembers(as: known.roster) && !result.allows(closer.key.publicKey, as: .owner)
        if agreesWithKnown(merged.recipients) || (closer.overrules && result.covers(known.roster)) || isSameTeam {
            self = merged
        } else {
            // The files agree with each other, and fork from what this machine knows.
            try self.init(preferred: known, other: merged.recipients, closer: closer)
            fork.repeated += merged.fork.repeated
            fork.dropped += merged.fork.dropped
            fork.droppedGains += merged.fork.droppedGains
            fork.isContested = fork.isContested || merged.fork.isContested
        }
    }

    /// In a fork, `preferred` wins unless it is contested or lacks the key in use.
    init(preferred: Recipients, other: Recipients, closer: Closer) throws {
        let key = closer.key
        if preferred.roster.supersedes(other.roster) {
            recipients = preferred
            return
        }
        if other.roster.supersedes(preferred.roster) {
            recipients = other
            return
        }
        let isPreferredContested = Self.isContested(preferred.roster, by: other.roster)
        let isOtherContested = Self.isContested(other.roster, by: preferred.roster)
        var orders = [(winner: preferred, loser: other), (winner: other, loser: preferred)]
        if isPreferredContested, !isOtherContested { orders.reverse() }
        let overruling = orders.first { closer.overrules && $0.winner.roster.allows(key.publicKey, as: .owner) }
        guard
            let (winner, loser) = orders.first(where: { Self.mayClose($1.roster, on: $0.roster, key: key) })
                ?? overruling
        else {
            throw VaultError.untrusted(.forkNeedsOwner)
        }
        let tail = loser.roster.links(unknownTo: winner.roster)

        let isContested = isPreferredContested || isOtherContested
        let closing = ForkClosing(
            of: loser.roster, on: winner.roster, signer: key.publicKey,
            keepsGains: closer.keepsGains && !isContested && Self.mayClose(loser.roster, on: winner.roster, key: key))
        var roster = winner.roster
        try roster.append(
            closing.changes,
            closing: tail.isEmpty ? [loser.roster.head] : tail.flatMap { [$0.record.hash] + $0.record.closes },
            signer: key, time: closer.time)
        recipients = try Recipients(roster, choosingFrom: winner.locks + loser.locks)
        let dropped = loser.roster.members.filter { roster.member($0.key) == nil && !roster.hasRevoked($0.key) }
        fork = ClosedFork(
            repeated: closing.repeated, dropped: dropped, droppedGains: closing.droppedGains, isContested: isContested)
    }

    private static func mayClose(_ loser: Roster, on winner: Roster, key: any MemberKey) -> Bool {
        winner.allows(key.publicKey, as: .owner)
            && ([key] + winner.predecessors(of: key)).contains { loser.allows($0.publicKey, as: .owner) }
    }

    static func isContested(_ side: Roster, by other: Roster) -> Bool {
        let revoked = other.links(unknownTo: side).flatMap(\.revocations).map(\.member.origin)
        // An owner made on a branch that has already lost is an owner nowhere else.
        let lost = other.closedHashes
        let extendsLostBranch = side.links.contains { lost.contains($0.record.hash) }
        return side.links(unknownTo: other).contains {
            revoked.contains($0.signer.origin) || (extendsLostBranch && !other.allows($0.signer.key, as: .owner))
        }
    }
}

extension Recipients {
    /// These members, with the removals and demotions of `other` done too. A fork needs an owner on both sides, unless one of these `overrules`.
    package func takingOverRevocations(
        of other: Recipients, key: any MemberKey, time: Timestamp, overrules: Bool = false
    ) throws -> Recipients {
        try RosterMerge(
            preferred: self, other: other, closer: .init(key: key, time: time, overrules: overrules, keepsGains: false)
        )
        .recipients
    }
}

extension Roster {
    /// Those whom `other` removed, demoted or gave a new passphrase, and who are here as if it had not. An owner whom this
    /// roster has removed has no say.
    package func members(revokedBy other: Roster) -> [Member] {
        guard !covers(other), other.supersedes(self) || !RosterMerge.isContested(other, by: self) else { return [] }
        let revoked = Set(other.links(unknownTo: self).flatMap(\.revocations).map(\.member.key))
        return members.filter { revoked.contains($0.key) && !other.keeps($0) }
    }
}
