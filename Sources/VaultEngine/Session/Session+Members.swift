import VaultCore
import VaultCrypto

extension Session {
    /// For failing before anything is typed. The write checks again.
    package func require(_ role: Role) throws(VaultError) {
        guard team.roster.allows(key.publicKey, as: role) else { throw .roleTooLow(needed: role) }
    }

    /// Adds one record to the roster, and seals every page anew in the same write.
    package func apply(_ change: Change, lock: PassphraseLock? = nil, successor: KeyPair? = nil) throws(VaultError) {
        try update { draft throws(VaultError) in
            // Building on the newest known roster keeps an old branch from forking it.
            let next = try team.applying(change, lock: lock, signer: key, time: draft.time)
            if verdict.newerTeam != nil {
                notice(.caughtUpOnMembers(gaining: membersAheadOfFile.filter(next.roster.members.contains)))
            }
            draft.adopt(next, successor: successor)
        }
    }

    /// Those whom the newest known roster lets do more than the file's does.
    private var membersAheadOfFile: [Member] {
        team.roster.members.filter { member in
            !vault.roster.members.contains { $0.origin == member.origin && $0.role >= member.role }
        }
    }

    /// Runs Argon2id.
    package func addPassphrase(_ passphrase: Passphrase, named name: String, role: Role, cost: KDFCost)
        throws(VaultError)
    {
        let (key, parameters) = (KeyPair.random(), KDFParameters(cost: cost))
        let lock = try PassphraseLock(key, under: passphrase, parameters, vault: vault.id)
        try apply(.add(Member(name: name, key: key.publicKey, role: role, salt: parameters.salt)), lock: lock)
    }

    /// Gives the passphrase member in use a new seed, so that the old passphrase and an old copy open no new one.
    /// Without `cost`, the present one stays.
    package func changePassphrase(cost: KDFCost?) throws(VaultError) {
        guard let member, let present = team.locks.first(where: { $0.parameters.salt == member.salt }) else {
            throw .invalid(.notAPassphraseMember)
        }
        try require(.owner)
        let (next, parameters) = (KeyPair.random(), KDFParameters(cost: cost ?? present.parameters.cost))
        let lock = try PassphraseLock(next, under: setup.newPassphrase(for: .newMember), parameters, vault: vault.id)
        guard let predecessor = key.sealed(to: next.publicKey) else { throw .invalid(.publicKey(.unusable)) }
        try apply(
            .replaceKey(name: member.name, key: next.publicKey, salt: parameters.salt, predecessor: predecessor),
            lock: lock, successor: next)
        if try localEntries() != nil { try update(.local) { _ in } }
    }

    /// The shared entries whose values a removed member has been able to read.
    package func exposedNames() throws(VaultError) -> [EntryName] {
        let exposure = Exposure(team.roster)
        var names: [EntryName] = []
        try vault.forEach(prefix: "") { encoded throws(VaultError) in
            if encoded.status != .removed, case let entry = try encoded.decoded(), exposure.includes(entry) {
                names.append(entry.name)
            }
        }
        return names
    }
}
