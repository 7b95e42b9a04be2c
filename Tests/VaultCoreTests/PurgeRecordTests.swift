import Testing

@testable import VaultCore

@Suite struct PurgeRecordTests {
    private let stamp = Stamp(author: "tester", time: .init(seconds: 1_800_000_000), epoch: 0)

    @Test func anEntryThatNoReaderWouldOpenIsNotWritten() throws {
        var entry = Entry(name: try EntryName("k"))
        entry.append(nil, by: stamp)
        entry.purged = entry.versions.map(\.id)
        #expect(throws: VaultError.self) { try entry.encoded() }
    }

    /// Each has the other's tombstone for an ancestor, so that the merge keeps just one.
    @Test func purgesThatOverruleEachOtherJoinIntoAValidRecord() throws {
        var records = try (0..<2).map { _ in Entry(name: try EntryName("k")) }
        for index in records.indices { records[index].append(nil, by: stamp) }
        for index in records.indices { records[index].purged = records[1 - index].versions.map(\.id) }
        let joined = Purge(recorded: records[0]).joined(with: Purge(recorded: records[1])).entry
        #expect(try joined.encoded().decoded() == joined)
    }
}
