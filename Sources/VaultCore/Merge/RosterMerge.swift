import VaultCrypto
import VaultText

/// Two rosters brought together.
struct RosterMerge {
    let recipients: Recipients
    /// What the record that closed a fork repeats.
    var repeated: [MemberChange] = []
    /// Members that only the losing side of a fork had. Their pins are not in the chain, so they must be added again.
    var dropped: [Member] = []
    /// One side's records were signed by an owner whom the other side had removed or demoted.
    var isContested = false

    /// In a fork, `preferred` wins unless it is contested or lacks the key in use.
    init(preferred: Recipients, other: Recipients, key: any MemberKey, time: Timestamp) throws {
        if preferred.roster.supersedes(other.roster) {
            recipients = preferred
            return
        }
        if other.roster.supersedes(preferred.roster) {
            recipients = other
            return
        }
        let contested = (
            Self.isContested(preferred.roster, by: other.roster), Self.isContested(other.roster, by: preferred.roster)
        )
        let orders =
            contested.0 && !contested.1
            ? [(other, preferred), (preferred, other)] : [(preferred, other), (other, preferred)]
        guard let (winner, loser) = orders.first(where: { Self.mayClose($1.roster, on: $0.roster, key: key) }) else {
            throw VaultError.untrusted(.forkNeedsOwner)
        }
        let tail = loser.roster.links(unknownTo: winner.roster)
        let changes = Self.repeating(tail.flatMap(\.revocations), on: winner.roster, signer: key.publicKey)
        var roster = winner.roster
        try roster.append(
            changes, closing: tail.flatMap { [$0.record.hash] + $0.record.closes }, signer: key, time: time)
        recipients = try Recipients(roster, choosingFrom: winner.locks + loser.locks)
        repeated = changes.filter { if case .add = $0 { false } else { true } }
        dropped = loser.roster.members.filter { roster.member($0.key) == nil && !roster.hasRevoked($0.key) }
        isContested = contested.0 || contested.1
    }

    private static func mayClose(_ loser: Roster, on winner: Roster, key: any MemberKey) -> Bool {
        winner.allows(key.publicKey, as: .owner)
            && ([key] + winner.predecessors(of: key)).contains { loser.allows($0.publicKey, as: .owner) }
    }

    private static func isContested(_ side: Roster, by other: Roster) -> Bool {
        let revoked = other.links(unknownTo: side).flatMap(\.revocations).map(\.member.origin)
        // An owner made on a branch that has already lost is an owner nowhere else.
        let lost = other.closedHashes
        let extendsLostBranch = side.links.contains { lost.contains($0.record.hash) }
        return side.links(unknownTo: other).contains {
            revoked.contains($0.signer.origin) || (extendsLostBranch && !other.allows($0.signer.key, as: .owner))
        }
    }

    /// The losing side's revocations, as changes to the members that the winning side has.
    private static func repeating(_ revocations: [Revocation], on winner: Roster, signer: PublicKey) -> [MemberChange] {
        var members = winner.members.filter { $0.key != signer }
        var changes: [MemberChange] = []
        for revocation in revocations {
            let before = revocation.member
            guard let index = members.firstIndex(where: { $0.origin == before.origin || $0.key == before.key }) else {
                if case .remove = revocation.change, before.key != signer, !winner.hasRevoked(before.key) {
                    changes += recordingRemoval(of: before, on: winner)
                }
                continue
            }
            let name = members[index].name
            switch revocation.change {
            case .setRole(_, let role) where role < members[index].role:
                members[index].role = role
                changes.append(.setRole(name: name, role))
            case .replaceKey(_, let key, let salt, let predecessor) where members[index].key == before.key:
                members[index].key = key
                changes.append(.replaceKey(name: name, key: key, salt: salt, predecessor: predecessor))
            case .remove:
                members.remove(at: index)
                changes.append(.remove(name: name))
            default: break
            }
        }
        return changes
    }

    /// Someone who joined and left on the losing side has read the vault all the same, so the chain must show it.
    private static func recordingRemoval(of member: Member, on winner: Roster) -> [MemberChange] {
        let name = winner.member(named: member.name) == nil ? member.name : member.key.fingerprint
        return [.add(Member(name: name, key: member.key, role: .reader)), .remove(name: name)]
    }
}
