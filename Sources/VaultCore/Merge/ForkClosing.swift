import VaultCrypto

/// The changes of the record that closes a fork: what the losing side did, told as changes to the winning side's members.
struct ForkClosing {
    private(set) var changes: [MemberChange] = []
    /// Those that are worth telling the user of.
    private(set) var repeated: [MemberChange] = []
    /// Members who stay, as the losing side had them, where it gave them more than they end up with.
    private(set) var droppedGains: [Member] = []
    private let winner: Roster
    private let signer: PublicKey
    /// After the changes so far, without the signer, who cannot change themselves.
    private var members: [Member]

    /// `keepsGains` also takes over what the losing side gave to members who stay.
    init(of loser: Roster, on winner: Roster, signer: PublicKey, keepsGains: Bool) {
        self.winner = winner
        self.signer = signer
        members = winner.members.filter { $0.key != signer }
        for revocation in loser.links(unknownTo: winner).flatMap(\.revocations) { take(revocation) }
        let gains = loser.steps(unknownTo: winner).compactMap(\.gainer)
        let winnerSteps = winner.steps(unknownTo: loser)
        for member in loser.members where gains.contains(where: { $0.origin == member.origin }) {
            guard let index = index(of: member), !members[index].access.includes(member.access) else { continue }
            // Where both sides changed what a member has, neither owner has seen the whole.
            if keepsGains, !winnerSteps.contains(where: { $0.after?.key == members[index].key }) {
                set(index, to: member.access)
            } else {
                droppedGains.append(member)
            }
        }
        let shown = winnerSteps.compactMap(\.before)
        for gain in gains
        where !shown.contains(where: { $0.origin == gain.origin && $0.access.readsAll(of: gain.access) }) {
            recordReading(by: gain, hasLeft: winner.hasRevoked(gain.key) || loser.member(gain.key) == nil)
        }
    }

    private func index(of member: Member) -> Int? {
        members.firstIndex { $0.origin == member.origin || $0.key == member.key }
    }

    private mutating func take(_ revocation: Revocation) {
        let before = revocation.member
        guard let index = index(of: before) else {
            if case .remove = revocation.change, before.key != signer, !winner.hasRevoked(before.key) {
                repeated.append(recordVisit(of: before))
            }
            return
        }
        let name = members[index].name
        switch revocation.change {
        case .setRole(_, let role): narrow(index, to: Access(wholeVaultAs: role))
        case .setAccess(_, let access): narrow(index, to: access)
        case .replaceKey(_, let key, let salt, let predecessor) where members[index].key == before.key:
            members[index].key = key
            add(.replaceKey(name: name, key: key, salt: salt, predecessor: predecessor))
        case .remove: add(.remove(name: members.remove(at: index).name))
        default: break
        }
    }

    private mutating func add(_ change: MemberChange) {
        changes.append(change)
        repeated.append(change)
    }

    /// Leaves the member what both sides let them do.
    private mutating func narrow(_ index: Int, to other: Access) {
        guard let both = members[index].access.intersection(other) else {
            return add(.remove(name: members.remove(at: index).name))
        }
        if both != members[index].access { set(index, to: both) }
    }

    private mutating func set(_ index: Int, to access: Access) {
        add(members[index].change(to: access))
        members[index].access = access
    }

    /// Whoever could read a folder on the losing side has read it all the same, so the chain must show that they lost it.
    /// A newcomer who is merely dropped is left out, since an owner is told to add them again.
    private mutating func recordReading(by gain: Member, hasLeft: Bool) {
        if let member = index(of: gain).map({ members[$0] }) {
            guard !member.access.readsAll(of: gain.access) else { return }
            let more = gain.access.grants.map(\.folder).filter { !member.access.reads($0) }.map {
                FolderGrant($0, .reader)
            }
            let wider =
                gain.access.isWholeVault ? Access(wholeVaultAs: member.role) : Access(only: member.access.grants + more)
            changes += [
                .setAccess(name: member.name, wider ?? gain.access), .setAccess(name: member.name, member.access),
            ]
        } else if gain.key != signer, hasLeft {
            _ = recordVisit(of: gain)
        }
    }

    /// Adds and removes the member, and returns the removal.
    private mutating func recordVisit(of member: Member) -> MemberChange {
        let name = winner.member(named: member.name) == nil ? member.name : member.key.fingerprint
        changes += [.add(Member(name: name, key: member.key, access: member.access)), .remove(name: name)]
        return .remove(name: name)
    }
}

extension MemberStep {
    /// The member afterwards, if this step let them do more.
    fileprivate var gainer: Member? { after.flatMap { before?.access.includes($0.access) == true ? nil : $0 } }
}
