import Testing
import VaultCore
import VaultCrypto

@Suite struct TrustRuleTests {
    private var founded: Replica
    private let guest = KeyPair.random()

    init() throws {
        founded = try Replica()
        try founded.apply(.add(Member(name: "guest", key: guest.publicKey, role: .writer)))
    }

    private func trust(_ adjust: (inout Trust) -> Void = { _ in }) -> Trust {
        var trust = Trust(key: founded.key.publicKey)
        adjust(&trust)
        return trust
    }

    private func changed(_ change: MemberChange) throws -> Replica {
        var copy = founded
        try copy.apply(change)
        return copy
    }

    @Test func aVaultNeedsAFounderAPinAPassphraseOrAnAcceptance() throws {
        var accepted = KnownVault(founded.vault.recipients)
        #expect(throws: VaultError.untrusted(.unknownVault)) {
            try trust {
                $0.key = guest.publicKey
                $0.known = accepted
            }.assess(founded.vault)
        }
        accepted.isAccepted = true
        let ways: [(inout Trust) -> Void] = [
            { $0.key = founded.key.publicKey }, { $0.pins = [founded.vault.id] }, { $0.isBoundToVault = true },
            { $0.known = accepted },
        ]
        for way in ways {
            var trust = Trust(key: guest.publicKey)
            way(&trust)
            #expect(try !trust.assess(founded.vault).isBehindRevocation)
        }
    }

    @Test func everyPinMustBeInTheFile() throws {
        let later = try changed(.remove(name: "guest")).vault.roster.head
        #expect(throws: VaultError.untrusted(.pinMissing)) {
            try trust { $0.pins = [founded.vault.id, later] }.assess(founded.vault)
        }
    }

    @Test func onlyAPinOverridesAnotherVaultAtAKnownPath() throws {
        var trust = trust { $0.path = KnownPath(id: .zero, revisions: Revisions(file: 1)) }
        trust.isBoundToVault = true
        #expect(throws: VaultError.untrusted(.otherVaultAtPath)) { try trust.assess(founded.vault) }
        trust.pins = [founded.vault.id]
        #expect(try !trust.assess(founded.vault).isOlderRevision)
    }

    @Test func anOldCopyIsMarkedAndANewRosterIsNoted() throws {
        let removed = try changed(.remove(name: "guest")).vault
        let old = try trust {
            $0.known = KnownVault(removed.recipients)
            $0.path = KnownPath(removed, after: nil)
        }.assess(founded.vault)
        #expect(old.isBehindRevocation && old.isOlderRevision && !old.bringsNewRoster)
        #expect(try trust { $0.known = KnownVault(founded.vault.recipients) }.assess(removed).bringsNewRoster)
    }

    @Test func aRemovedWritersFileNeedsAMergeOrAnAcceptance() throws {
        var draft = try Draft(base: founded.vault, recipients: founded.vault.recipients, key: guest, time: .now())
        draft.resealAll()
        let late = try draft.sealed()
        var known = KnownVault(try changed(.remove(name: "guest")).vault.recipients)
        #expect(throws: VaultError.untrusted(.signerRemoved(name: "guest"))) {
            try trust { $0.known = known }.assess(late)
        }
        #expect(try trust { $0.known = known }.assess(late, forMerge: true).isBehindRevocation)
        known.acceptedFiles = [late.digest]
        #expect(try trust { $0.known = known }.assess(late).isBehindRevocation)
    }

    @Test func aForkPassesOnlyWithAPinOfItsOwn() throws {
        let fork = try changed(.setRole(name: "guest", .owner)).vault
        var trust = trust()
        trust.known = KnownVault(try changed(.remove(name: "guest")).vault.recipients)
        for pins in [[], [fork.id]] {
            trust.pins = pins
            #expect(throws: VaultError.untrusted(.forkedRoster)) { try trust.assess(fork) }
        }
        trust.pins = [fork.roster.head]
        #expect(try !trust.assess(fork).bringsNewRoster)
    }
}
