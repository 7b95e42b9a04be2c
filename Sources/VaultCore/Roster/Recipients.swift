import VaultCrypto
import VaultText

/// A roster with the passphrase slots of its members: all that a write needs to seal a file to them.
package struct Recipients: Sendable {
    package private(set) var roster: Roster
    package private(set) var locks: [PassphraseLock]

    init(roster: Roster, locks: [PassphraseLock]) {
        self.roster = roster
        self.locks = locks
    }

    /// Picks from `locks` those that the roster names.
    init(_ roster: Roster, choosingFrom locks: [PassphraseLock]) throws {
        self.init(roster: roster, locks: [])
        for salt in roster.members.compactMap(\.salt) {
            guard let lock = locks.first(where: { $0.parameters.salt == salt }) else {
                throw VaultError.damaged(.slots)
            }
            self.locks.append(lock)
        }
    }

    /// A new vault's recipients. With a passphrase this runs Argon2id.
    package init(
        founder name: String, key: any MemberKey, passphrase: (text: Passphrase, cost: KDFCost)? = nil, time: Timestamp
    ) throws {
        let parameters = passphrase.map { KDFParameters(cost: $0.cost) }
        let name = try Label.normalized(name, as: "a member's name")
        let founder = Member(name: name, key: key.publicKey, role: .owner, salt: parameters?.salt)
        self.init(roster: try Roster(founder: founder, key: key, time: time), locks: [])
        if let passphrase, let parameters {
            locks = [try PassphraseLock(key, under: passphrase.text, parameters, vault: roster.id)]
        }
    }

    /// The team after one more record. `lock` is the slot of a passphrase that the change brings.
    package func applying(
        _ change: MemberChange, lock: PassphraseLock? = nil, signer: any MemberKey, time: Timestamp
    ) throws -> Recipients {
        if case .add(let member) = change, !member.key.isUsable { throw VaultError.invalid(.publicKey(.unusable)) }
        var next = roster
        try next.append([change], signer: signer, time: time)
        return try Recipients(next, choosingFrom: locks + (lock.map { [$0] } ?? []))
    }

    /// For local state.
    package var encoded: Bytes { [UInt8(locks.count)] + locks.flatMap(\.encoded) + roster.encoded }

    package init(encoded: Bytes) throws {
        self = try ByteReader.reading(encoded, .roster) { reader in
            var locks: [PassphraseLock] = []
            for _ in 0..<(try reader.u8()) { locks.append(try PassphraseLock(from: &reader)) }
            return try Recipients(Roster(reader.take(encoded.count - reader.offset)), choosingFrom: locks)
        }
    }
}
