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

    /// Reads a chain and checks every rule but the signatures.
    init(_ bytes: UnsafeRawBufferPointer) throws {
        var reader = ByteReader(bytes, .roster)
        repeat {
            let record = try Record(from: &reader, after: head)
            do { try apply(record) } catch { throw reader.fault }
        } while !reader.isAtEnd
        encoded = Bytes(bytes)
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
            if let before = try apply(change, by: signer) {
                revocations.append(Revocation(member: before, change: change))
            }
        }
        links.append(RosterLink(record: record, signer: signer, revocations: revocations))
    }

    /// Returns the member as they were, if the change took something from their key.
    private mutating func apply(_ change: MemberChange, by signer: Member) throws -> Member? {
        let name = change.name
        let index = seen.insert(name.hashValue).inserted ? nil : members.firstIndex { $0.name.hasSameBytes(as: name) }
        if case .add(let member) = change {
            guard index == nil else { throw VaultError.memberExists(member.name) }
            try checkUnused(member.key, salt: member.salt)
            try Limit.members.check(members.count + 1)
            if member.salt != nil { try Limit.passphrases.check(members.count { $0.salt != nil } + 1) }
            members.append(member)
            return nil
        }
        guard let index else { throw VaultError.noMember(change.name) }
        let before = members[index]
        if case .replaceKey(_, let key, let salt, _) = change {
            guard before.salt != nil else { throw VaultError.invalid(.notAPassphraseMember) }
            try checkUnused(key, salt: salt)
            members[index].key = key
            members[index].salt = salt
            return before
        }
        guard !before.name.hasSameBytes(as: signer.name) else { throw VaultError.invalid(.selfRemoval) }
        guard case .setRole(_, let role) = change else { return members.remove(at: index) }
        members[index].role = role
        return role < before.role ? before : nil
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
