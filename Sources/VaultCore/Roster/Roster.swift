import VaultCrypto
import VaultText

/// A record, with what the chain before it says about it.
package struct RosterLink: Sendable {
    package let record: Record
    package let signer: Member
    let revocations: [Revocation]
}

/// Who belongs to a vault: a hash chain of signed changes, and the members that it leads to.
package struct Roster: Sendable {
    package private(set) var links: [RosterLink] = []
    /// In the order in which they joined, which is the order of the slots.
    package private(set) var members: [Member] = []
    private(set) var encoded = Bytes()
    /// Hashes of every name and key in the chain. Without it, each addition would search all the members.
    private var seen = Set<Int>()
    /// Every change in the chain, oldest first.
    private(set) var steps: [MemberStep] = []
    /// How many members have a grant on each folder.
    private var grantCounts: [Folder: Int] = [:]
    package private(set) var layout = Layout([])
    /// Whether the chain has ever had a grant, which is what makes a file format 2.
    package private(set) var hasSections = false

    /// Reads a chain and checks every rule but the signatures.
    init(_ bytes: UnsafeRawBufferPointer) throws {
        var reader = ByteReader(bytes, .roster)
        repeat {
            let record = try Record(from: &reader, after: head)
            do { try apply(record) } catch { throw reader.fault }
        } while !reader.isAtEnd
        encoded = Bytes(bytes)
        if hasSections { layout = Layout(grantCounts.keys) }
    }

    package init(founder: Member, key: any MemberKey, time: Timestamp) throws {
        try append([.add(founder)], signer: key, time: time)
    }

    package var id: Bytes32 { links.first?.record.hash ?? .zero }
    /// The newest pin.
    package var head: Bytes32 { links.last?.record.hash ?? .zero }
    package var founder: PublicKey? { links.first?.signer.key }

    package func index(of pin: Bytes32) -> Int? { links.lastIndex { $0.record.hash == pin } }
    package func contains(_ pin: Bytes32) -> Bool { index(of: pin) != nil }
    package func member(_ key: PublicKey) -> Member? { members.first { $0.key == key } }
    package func member(named name: String) -> Member? { members.first { $0.name.hasSameBytes(as: name) } }
    func member(signingWith key: Bytes32) -> Member? { members.first { $0.key.signing == key } }
    /// Whether `member`'s key may do here all that `member` says.
    package func keeps(_ member: Member) -> Bool { self.member(member.key)?.access.includes(member.access) ?? false }
    /// Whether the key has `role` somewhere.
    package func allows(_ key: PublicKey, as role: Role) -> Bool { member(key).map { $0.role >= role } ?? false }

    func checkSignatures(above verified: [Bytes32]) throws {
        let start = verified.compactMap(index(of:)).max().map { $0 + 1 } ?? 0
        for link in links[start...] where !link.signer.key.verifies(link.record.signature, of: link.record.digest) {
            throw VaultError.damaged(.roster)
        }
    }

    package mutating func append(
        _ changes: [MemberChange], closing closes: [Bytes32] = [], signer: any MemberKey, time: Timestamp
    ) throws {
        // A record that closes a fork repeats the other side's changes, and a crafted file can hold any number.
        guard changes.count <= UInt16.max else { throw VaultError.pastLimit(.members) }
        let bytes = Record.encode(changes, closing: closes, after: head, signer: signer, time: time)
        var next = self
        try ByteReader.reading(bytes, .roster) { reader in
            try next.apply(Record(from: &reader, after: head))
        }
        next.encoded += bytes
        next.layout = Layout(next.grantCounts.keys)
        self = next
    }

    private mutating func apply(_ record: Record) throws {
        var signer = member(signingWith: record.signingKey)
        if links.isEmpty, record.changes.count == 1, record.closes.isEmpty, case .add(let founder) = record.changes[0],
            founder.key.signing == record.signingKey
        {
            signer = founder
        }
        guard let signer, signer.role == .owner else { throw VaultError.roleTooLow(needed: .owner) }
        var revocations: [Revocation] = []
        for change in record.changes {
            var step = try apply(change, by: signer)
            try countGrants(in: &step)
            steps.append(step)
            if let before = step.before,
                step.after?.key != before.key || step.after?.access.includes(before.access) != true
            {
                revocations.append(Revocation(member: before, change: change))
            }
        }
        links.append(RosterLink(record: record, signer: signer, revocations: revocations))
    }

    private mutating func apply(_ change: MemberChange, by signer: Member) throws -> MemberStep {
        let name = change.name
        let index = seen.insert(name.hashValue).inserted ? nil : members.firstIndex { $0.name.hasSameBytes(as: name) }
        if case .add(let member) = change {
            guard index == nil else { throw VaultError.memberExists(member.name) }
            try checkUnused(member.key, salt: member.salt)
            try Limit.members.check(members.count + 1)
            if member.salt != nil { try Limit.passphrases.check(members.count { $0.salt != nil } + 1) }
            members.append(member)
            return MemberStep(link: links.count, before: nil, after: member)
        }
        guard let index else { throw VaultError.noMember(change.name) }
        let before = members[index]
        if case .replaceKey(_, let key, let salt, _) = change {
            guard before.salt != nil else { throw VaultError.invalid(.notAPassphraseMember) }
            try checkUnused(key, salt: salt)
            members[index].key = key
            members[index].salt = salt
            return MemberStep(link: links.count, before: before, after: members[index])
        }
        guard !before.name.hasSameBytes(as: signer.name) else { throw VaultError.invalid(.selfRemoval) }
        switch change {
        case .setRole(_, let role):
            guard before.access.isWholeVault else { throw VaultError.damaged(.roster) }
            members[index].access = Access(wholeVaultAs: role)
        case .setAccess(_, let access):
            members[index].access = access
            hasSections = true
        default: return MemberStep(link: links.count, before: members.remove(at: index), after: nil)
        }
        return MemberStep(link: links.count, before: before, after: members[index])
    }

    /// Notes which sections the step makes, ends, or cuts a folder out of.
    private mutating func countGrants(in step: inout MemberStep) throws {
        let lost = step.before?.access.grants.map(\.folder) ?? []
        let gained = step.after?.access.grants.map(\.folder) ?? []
        guard lost != gained else { return }
        hasSections = true
        let made = gained.filter { grantCounts[$0] == nil }
        for folder in gained { grantCounts[folder, default: 0] += 1 }
        for folder in lost { grantCounts[folder] = grantCounts[folder].flatMap { $0 > 1 ? $0 - 1 : nil } }
        try Limit.folders.check(grantCounts.count)
        let ended = lost.filter { grantCounts[$0] == nil }
        guard !made.isEmpty || !ended.isEmpty else { return }
        let changed = Set(made + ended)
        for folder in changed {
            step.reshaped += [
                folder, folder.enclosing.first { grantCounts[$0] != nil && !changed.contains($0) } ?? .root,
            ]
        }
    }

    private mutating func checkUnused(_ key: PublicKey, salt: Bytes?) throws {
        let isNew = (seen.insert(key.encryption.hashValue).inserted, seen.insert(key.signing.hashValue).inserted)
        guard isNew != (true, true) || salt != nil else { return }
        for member in members
        where member.key.encryption == key.encryption || member.key.signing == key.signing
            || (salt != nil && member.salt == salt)
        {
            throw VaultError.memberExists(member.name)
        }
    }
}
