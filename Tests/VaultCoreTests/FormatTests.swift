import TestSupport
import Testing
import VaultCrypto
import VaultSystem
import VaultText

@testable import VaultCore

@Suite struct FormatTests {
    @Test func everyFlippedOrCutByteIsNoticed() throws {
        var replica = try Replica()
        let name = try EntryName("x")
        try replica.edit { try $0.put(Content(value: [1, 2, 3]), at: name) }
        let whole = try replica.vault.file.source.readAll()
        func isDamaged(_ file: Bytes) -> Bool {
            do {
                _ = try Vault(SealedFile(ByteSource(file)), key: replica.key, verified: [replica.vault.id]).entry(name)
                return false
            } catch {
                if case VaultError.locked = error { return false }
                return true
            }
        }
        #expect(!isDamaged(whole) && isDamaged(whole + [0]))
        let unnoticed = whole.indices.filter { offset in
            var flipped = whole
            flipped[offset] ^= 1 << UInt8(offset % 8)
            return !isDamaged(flipped) || !isDamaged(Bytes(whole[..<offset]))
        }
        #expect(unnoticed.isEmpty)
    }

    @Test(arguments: 0..<3)
    func pagesSplitAndJoinAsADictionaryWould(seed: Int) throws {
        var (random, replica, model) = (SeededGenerator(seed: seed), try Replica(), [EntryName: Bytes]())
        var most = 0
        for round in 0..<40 {
            try replica.edit { draft in
                for _ in 0..<random.number(1..<12) {
                    let name = try EntryName("n\(random.number(0..<80))")
                    if random.number(0..<40) < round {
                        try draft.remove(name, purge: true)
                        model[name] = nil
                    } else {
                        let value = Bytes(repeating: UInt8(round), count: random.pick([1, 900, 9000, 33000]))
                        try draft.put(Content(value: value), at: name)
                        model[name] = value
                    }
                }
            }
            #expect(try replica.vault.names() == model.keys.sorted())
            let wrong = try model.filter { try replica.vault.entry($0.key)?.current()?["value"] != $0.value }
            #expect(wrong.count == 0)
            most = try max(most, replica.vault.pageCount)
        }
        try replica.edit { draft in for name in model.keys { try draft.remove(name, purge: true) } }
        #expect(try most > 10 && replica.vault.pageCount <= 3)
    }

    @Test func aReadOpensOnePageAndAWriteSealsOne() throws {
        var replica = try Replica()
        try replica.edit { draft in
            for index in 100..<400 {
                try draft.put(Content(value: Bytes(repeating: 1, count: 1000)), at: EntryName("n\(index)"))
            }
        }
        let before = replica.vault
        var file = try before.file.source.readAll()
        for row in try before.table.rows.dropFirst() { file[try before.table.range(of: row).lowerBound] ^= 1 }
        #expect(try Vault(SealedFile(ByteSource(file)), key: replica.key).entry(EntryName("n100")) != nil)
        try replica.edit { try $0.put(Content(value: [2]), at: EntryName("n250")) }
        let kept = try Set(before.table.rows.map(\.hash)).intersection(replica.vault.table.rows.map(\.hash))
        #expect(try before.pageCount > 8 && kept.count == before.pageCount - 1)
    }

    @Test func aRemovedKeyOpensNoPartOfALaterFileEvenAfterAMerge() throws {
        var owner = try Replica()
        let leaver = KeyPair.random()
        try owner.apply(.add(Member(name: "leaver", key: leaver.publicKey, role: .reader)))
        try owner.edit { draft in
            for index in 0..<5 {
                try draft.put(Content(value: Bytes(repeating: 1, count: 20000)), at: EntryName("n\(index)"))
            }
        }
        var branch = owner
        try branch.edit { try $0.put(Content(value: [2]), at: EntryName("old")) }
        let seen = try Vault(branch.vault.file, key: leaver).table
        try owner.apply(.remove(name: "leaver"))
        let removal = owner
        try owner.merge(branch)
        try branch.merge(removal)
        for vault in [removal.vault, owner.vault, branch.vault] {
            #expect(!vault.file.hasSlot(for: leaver))
            for row in try vault.table.rows {
                let page = try vault.file.source.read(vault.table.range(of: row))
                #expect(seen.rows.allSatisfy { seen.key(of: $0).open(page, nonce: CipherKey.onlyNonce) == nil })
            }
        }
    }

    @Test func aKeyThatNoBoxOpensForIsRefused() throws {
        let good = KeyPair.random().publicKey
        var respelled = good.encryption.bytes
        respelled[31] |= 0x80
        for half in [try #require(Bytes32(respelled)), .zero] {
            #expect(!PublicKey(encryption: half, signing: good.signing).isUsable)
        }
        #expect(good.isUsable)
    }
}
