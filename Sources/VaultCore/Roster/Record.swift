import VaultCrypto
import VaultText

package struct Member: Hashable, Sendable {
    package let name: String
    package var key: PublicKey
    package var access: Access
    /// The salt of this member's passphrase slot, if it is a passphrase.
    package var salt: Bytes?
    /// The key that the member joined with. It identifies them across changes of passphrase.
    package let origin: PublicKey

    package init(name: String, key: PublicKey, access: Access, salt: Bytes? = nil) {
        self.name = name
        self.key = key
        self.access = access
        self.salt = salt
        origin = key
    }

    /// A member who has the whole vault.
    package init(name: String, key: PublicKey, role: Role, salt: Bytes? = nil) {
        self.init(name: name, key: key, access: Access(wholeVaultAs: role), salt: salt)
    }

    /// The most that they may do anywhere.
    package var role: Role { access.role }

    /// Where no folders are involved this is a change of role, which keeps the vault in format 1.
    package func change(to new: Access) -> MemberChange {
        access.isWholeVault && new.isWholeVault ? .setRole(name: name, new.role) : .setAccess(name: name, new)
    }
}

package enum MemberChange: Equatable, Sendable {
    case add(Member)
    case remove(name: String)
    /// For a member with the whole vault.
    case setRole(name: String, Role)
    case setAccess(name: String, Access)
    /// `predecessor` is the old seed sealed to the new key, so that a new passphrase still opens old copies.
    case replaceKey(name: String, key: PublicKey, salt: Bytes, predecessor: Bytes)

    package var name: String {
        switch self {
        case .add(let member): member.name
        case .remove(let name), .setRole(let name, _), .setAccess(let name, _), .replaceKey(let name, _, _, _): name
        }
    }
}

/// A change that took something from a key, with the member as they were before it.
struct Revocation: Sendable {
    let member: Member
    let change: MemberChange
}

/// One link of the roster's chain.
package struct Record: Sendable {
    private static let nonceSize = 16

    package let time: Timestamp
    let signingKey: Bytes32
    /// The records of a fork that this one closes.
    package let closes: [Bytes32]
    package let changes: [MemberChange]
    /// What the signer signed. It covers the record before.
    let digest: Bytes32
    let signature: Bytes
    package let hash: Bytes32

    init(from reader: inout ByteReader, after previous: Bytes32) throws {
        let start = reader.offset
        _ = try reader.take(Self.nonceSize)
        time = try reader.time()
        signingKey = try reader.bytes32()
        var closes = [Bytes32]()
        var changes = [MemberChange]()
        for _ in 0..<(try reader.u32()) { closes.append(try reader.bytes32()) }
        for _ in 0..<(try reader.u16()) { changes.append(try Self.readChange(&reader)) }
        try reader.require(!closes.isEmpty || !changes.isEmpty)
        self.closes = closes
        self.changes = changes
        digest = Self.digest(of: Bytes(reader.taken(since: start)), after: previous)
        signature = try reader.copy(PublicKey.signatureSize)
        hash = Hash.blake2b(digest.bytes + signature)
    }

    private static func digest(of body: Bytes, after previous: Bytes32) -> Bytes32 {
        Hash.blake2b(Bytes("vault1 record".utf8) + previous.bytes + body)
    }

    private static func readChange(_ reader: inout ByteReader) throws -> MemberChange {
        let type = try reader.u8()
        let name = try reader.label()
        switch type {
        case 1, 5:
            let key = try reader.publicKey()
            let role = try reader.require(Role(rawValue: reader.u8()))
            let salt = try reader.flag() ? try reader.copy(KDFParameters.saltSize) : nil
            let access = type == 1 ? Access(wholeVaultAs: role) : try Access(role: role, grantsFrom: &reader)
            try reader.require(access.isWholeVault == (type == 1))
            return .add(Member(name: name, key: key, access: access, salt: salt))
        case 2: return .remove(name: name)
        case 3: return .setRole(name: name, try reader.require(Role(rawValue: reader.u8())))
        case 4:
            let key = try reader.publicKey()
            let salt = try reader.copy(KDFParameters.saltSize)
            return .replaceKey(name: name, key: key, salt: salt, predecessor: try reader.copy(SealedBox.size))
        case 6:
            let role = try reader.require(Role(rawValue: reader.u8()))
            return .setAccess(name: name, try Access(role: role, grantsFrom: &reader))
        default: throw reader.fault
        }
    }

    private static func fields(of new: Member) -> Bytes {
        new.key.bytes + [new.role.rawValue] + (new.salt.map { [1] + $0 } ?? [0])
    }

    /// A signed record. No rule is checked here: `Roster` does that when it reads it.
    package static func encode(
        _ changes: [MemberChange], closing closes: [Bytes32] = [], after previous: Bytes32, signer: any MemberKey,
        time: Timestamp
    ) -> Bytes {
        var body = Random.bytes(nonceSize)
        body.append(time: time)
        body += signer.publicKey.signing.bytes
        body.append(u32: closes.count)
        for hash in closes { body += hash.bytes }
        body.append(u16: changes.count)
        for change in changes {
            let (type, details): (UInt8, Bytes) =
                switch change {
                case .add(let new) where new.access.isWholeVault: (1, fields(of: new))
                case .add(let new): (5, fields(of: new) + new.access.encodedGrants)
                case .setAccess(_, let access): (6, [access.role.rawValue] + access.encodedGrants)
                case .remove: (2, [])
                case .setRole(_, let role): (3, [role.rawValue])
                case .replaceKey(_, let key, let salt, let predecessor): (4, key.bytes + salt + predecessor)
                }
            body.append(type)
            body.append(label: change.name)
            body += details
        }
        return body + signer.sign(digest(of: body, after: previous))
    }
}
