import VaultCore
import VaultCrypto

extension Store {

    /// Adds one record to the roster, and seals every page anew in the same write.
    private func apply(
        _ change: MemberChange, lock: PassphraseLock? = nil, successor: (any MemberKey)? = nil,
        alongside: (inout Transaction) throws -> Void = { _ in }
    ) throws {
        if case .add(let member) = change { try Label.requireHonestDisplay(member.name, as: "a member's name") }
        try adopt(successor: successor, alongside: alongside) {
            // Building on the newest known roster keeps an old branch from forking it.
            try shared.recipients.applying(change, lock: lock, signer: shared.key, time: setup.now())
        }
    }

    private func adopt(
        successor: (any MemberKey)? = nil, alongside: (inout Transaction) throws -> Void,
        _ recipients: () throws -> Recipients
    ) throws {
        try transact { transaction in
            let next = try recipients()
            let strangers = shared.membership.aheadOfFile.filter(next.roster.members.contains)
            if !strangers.isEmpty { try admit(strangers) }
            try transaction.adopt(next, successor: successor)
            try alongside(&transaction)
        }
    }

    package func addMember(named name: String, key: PublicKey, access: Access, history: HistoryChoice) throws {
        try apply(.add(Member(name: name, key: key, access: access))) { try $0.open(to: access, history: history) }
    }

    /// Makes a key that is pinned to this vault, and returns its text.
    package func addMemberWithNewKey(named name: String, access: Access, history: HistoryChoice) throws -> SecretBytes {
        let key = KeyPair.random()
        try addMember(named: name, key: key.publicKey, access: access, history: history)
        return KeyText.secret(PinnedKey(key, pin: info.pin)).line
    }

    /// Asks for the passphrase, once nothing else stands in the way, and runs Argon2id.
    package func addPassphraseMember(named name: String, access: Access, cost: KDFCost, history: HistoryChoice) throws {
        try require(.owner)
        guard shared.recipients.roster.member(named: name) == nil else { throw VaultError.memberExists(name) }
        try Limit.passphrases.check(shared.recipients.locks.count + 1)
        if history == .unsettled { try transact { try $0.open(to: access, history: history) } }
        let key = KeyPair.random()
        let parameters = KDFParameters(cost: cost)
        let lock = try PassphraseLock(key, under: setup.newPassphrase(for: .newMember), parameters, vault: info.id)
        try apply(.add(Member(name: name, key: key.publicKey, access: access, salt: parameters.salt)), lock: lock) {
            try $0.open(to: access, history: history)
        }
    }

    /// Returns the entries to rotate.
    package func removeMember(named name: String) throws -> [EntryName] {
        let member = try ownedMember(named: name)
        var exposed: [EntryName] = []
        let past = pastReading(by: member)
        try apply(.remove(name: name)) { exposed = try $0.markSecrets(knownTo: member, alsoFrom: past) }
        return exposed
    }

    /// Replaces what a member has. Returns the entries to rotate, or nil if they read no less than before.
    package func setAccess(_ access: Access, ofMember name: String, history: HistoryChoice) throws -> [EntryName]? {
        let member = try ownedMember(named: name)
        let inFile = shared.vault.roster.member(member.key)?.access
        let past = access.readsAll(of: member.access) ? nil : pastReading(by: member)
        var exposed: [EntryName]?
        let alongside = { (transaction: inout Transaction) in
            try transaction.open(to: access, beyond: inFile, history: history)
            exposed = try past.map { try transaction.markSecrets(knownTo: member, alsoFrom: $0) }
        }
        if member.access != access {
            try apply(member.change(to: access), alongside: alongside)
        } else if inFile != access {
            // Another branch has made this change, and this copy must get it too.
            try adopt(alongside: alongside) { shared.recipients }
        }
        return exposed
    }

    /// For an owner who is about to change them.
    package func ownedMember(named name: String) throws -> Member {
        try require(.owner)
        guard let member = shared.recipients.roster.member(named: name) else { throw VaultError.noMember(name) }
        return member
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
}
