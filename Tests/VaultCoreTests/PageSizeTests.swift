import Testing
import VaultCrypto
import VaultText

@testable import VaultCore

struct PageSizeTests {
    private static func name(_ index: Int) throws -> EntryName { try EntryName("n\(100_000 + index)") }

    private static func filled(with count: Int, valueSize: Int = 200) throws -> Replica {
        var replica = try Replica()
        try replica.edit { draft in
            for index in 0..<count {
                try draft.put(Content(value: Bytes(repeating: 1, count: valueSize)), at: name(index))
            }
        }
        return replica
    }

    private static func largestPage(of vault: Vault) throws -> Int {
        try #require(try vault.table.rows.map(\.place.count).max()) - CipherKey.tagSize
    }

    @Test func pagesGrowAsTheSquareRootOfTheVault() throws {
        #expect(try Self.largestPage(of: Self.filled(with: 1000).vault) == 8 << 10)
        #expect(try Self.largestPage(of: Self.filled(with: 1100, valueSize: 4000).vault) == 16 << 10)
        #expect(try Self.largestPage(of: Self.filled(with: 4200, valueSize: 4000).vault) == 32 << 10)
        #expect(PageSize(forVaultOf: 1 << 40).fresh < 64 << 10)
    }

    @Test func readingAheadFailsOnlyTheReadsOfADamagedPage() throws {
        let replica = try Self.filled(with: 3000)
        let (table, source) = (try replica.vault.table, replica.vault.file.source)
        let damaged = table.rows.count - 2
        try #require(damaged > 64)
        let lost = try table.page(damaged).entries.map { try $0.name() }
        var file = try source.readAll()
        file[table.range(of: table.rows[damaged]).lowerBound] ^= 1
        let vault = try Vault(SealedFile(ByteSource(file)), key: replica.key)
        #expect(try (0..<3000).map(Self.name).filter { (try? vault.entry($0))?.name != $0 } == lost)
        #expect(throws: VaultError.self) { try vault.entry(lost[0]) }
    }

    @Test func editsAfterAnImportSplitNothing() throws {
        var replica = try Self.filled(with: 1000)
        let count = try replica.vault.pageCount
        for index in stride(from: 0, to: 1000, by: 50) {
            try replica.edit { try $0.put(Content(value: Bytes(repeating: 2, count: 200)), at: Self.name(index)) }
        }
        #expect(try replica.vault.pageCount == count)
    }

    @Test func pagesOf32KiBAreCutAsTheyAreWrittenTo() throws {
        var replica = try Self.filled(with: 1000)
        var writer = PageWriter(expectedSize: 16 << 20)
        try replica.vault.forEach(prefix: "n") { writer.add($0) }
        let file = try VaultWriter(to: replica.vault.recipients, time: .now(), signer: replica.key).file(
            of: writer, revision: 5)
        replica.vault = try Vault(SealedFile(file), key: replica.key)
        #expect(try Self.largestPage(of: replica.vault) == 32 << 10)

        let edited = stride(from: 0, to: 1000, by: 50)
        for index in edited { try replica.edit { try $0.put(Content(value: [2]), at: Self.name(index)) } }
        #expect(try Self.largestPage(of: replica.vault) <= 12 << 10)
        let values = try replica.entries().map { try $0.current()?["value"] }
        #expect(values == (0..<1000).map { $0 % 50 == 0 ? [2] : Bytes(repeating: 1, count: 200) })
    }
}
