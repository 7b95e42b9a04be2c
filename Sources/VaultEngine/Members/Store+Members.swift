import VaultCore
import VaultCrypto

extension Store {

    /// Adds one record to the roster, and seals every page anew in the same write.
    private func apply(_ change: MemberChange, lock: PassphraseLock? = nil, successor: (any MemberKey)? = nil) throws {
        try transact { transaction in
            // Building on the newest known roster keeps an old branch from forking it.
            let next = try shared.recipients.applying(change, lock: lock, signer: shared.key, time: setup.now())
            let strangers = shared.membersAheadOfFile.filter(next.roster.members.contains)
            if !strangers.isEmpty { try admit(strangers) }
            try transaction.adopt(next, successor: successor)
        }
    }

    package func addMember(named name: String, key: PublicKey, role: Role) throws {
        try apply(.add(Member(name: name, key: key, role: role)))
    }

    /// Makes a key that is pinned to this vault, and returns its text.
    package func addMemberWithNewKey(named name: String, role: Role) throws -> SecretBytes {
        let key = KeyPair.random()
        try addMember(named: name, key: key.publicKey, role: role)
        return KeyText.secret(PinnedKey(key, pin: info.pin)).line
    }

    /// Asks for the passphrase, once nothing else stands in the way, and runs Argon2id.
    package func addPassphraseMember(named name: String, role: Role, cost: KDFCost) throws {
        try require(.owner)
        guard shared.recipients.roster.member(named: name) == nil else { throw VaultError.memberExists(name) }
        try Limit.passphrases.check(shared.recipients.locks.count + 1)
        let key = KeyPair.random()
        let parameters = KDFParameters(cost: cost)
        let lock = try PassphraseLock(key, under: setup.newPassphrase(for: .newMember), parameters, vault: info.id)
        try apply(.add(Member(name: name, key: key.publicKey, role: role, salt: parameters.salt)), lock: lock)
    }

    /// Returns the entries to rotate.
    package func removeMember(named name: String) throws -> [EntryName] {
        try apply(.remove(name: name))
        return try exposedNames()
    }

    package func setRole(_ role: Role, ofMember name: String) throws {
        try require(.owner)
        if shared.recipients.roster.member(named: name)?.role != role { try apply(.setRole(name: name, role)) }
    }

    /// Gives the passphrase member in use a new seed, so that the old passphrase and an old copy open no new one.
    /// Without `cost`, the present one stays.
    package func changePassphrase(cost: KDFCost?) throws {
        guard let member, let present = shared.recipients.locks.first(where: { $0.parameters.salt == member.salt })
        else {
            throw VaultError.invalid(.notAPassphraseMember)
        }
        try require(.owner)
        let next = KeyPair.random()
        let parameters = KDFParameters(cost: cost ?? present.parameters.cost)
        let lock = try PassphraseLock(next, under: setup.newPassphrase(for: .newMember), parameters, vault: info.id)
        guard let predecessor = shared.key.sealed(to: next.publicKey) else {
            throw VaultError.invalid(.publicKey(.unusable))
        }
        try apply(
            .replaceKey(name: member.name, key: next.publicKey, salt: parameters.salt, predecessor: predecessor),
            lock: lock, successor: next)
        if try copy(.local).current() != nil { try transact(in: .local) { try $0.resealAll() } }
    }

    /// The shared entries whose values a removed member has been able to read.
    package func exposedNames() throws -> [EntryName] {
        let exposure = exposure
        var names: [EntryName] = []
        try forEach(in: .shared) { encoded, _ in
            let entry = try encoded.decoded()
            if exposure.includes(entry) { names.append(entry.name) }
        }
        return names
    }
}
