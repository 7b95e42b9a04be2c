import Testing

@testable import VaultCore

@Suite struct MoveTrailTests {
    private let stamp = Stamp(author: "tester", time: .init(seconds: 1_800_000_000), epoch: 0)

    private func entry(_ name: String, holding value: String) throws -> Entry {
        var entry = Entry(name: try EntryName(name))
        entry.append(Content(value: Array(value.utf8)), by: stamp)
        return entry
    }

    private func arrival(of source: Entry) throws -> Entry {
        var target = Entry(name: try EntryName("new"))
        target.receive(source)
        return target
    }

    /// Earlier merges have taken one version of `old` to `new`, and left another behind, which the other side now moves.
    @Test func aVersionThatWentAheadIsNotErasedWhenItsOldNameFollows() throws {
        let shared = try entry("old", holding: "stayed")
        let early = try entry("old", holding: "went ahead")
        var left = shared
        left.purged = early.versions.map(\.id)
        var departed = shared
        departed.moveAway(by: stamp)
        let (ahead, moved) = (try arrival(of: early), try arrival(of: shared))

        let result = MoveTrail([departed.name: departed, moved.name: moved])
            .applied(to: [left.name: left, ahead.name: ahead], within: Layout([]))

        let values = result[moved.name]?.heads.compactMap { $0.content?["value"] } ?? []
        #expect(Set(values.map { String(decoding: $0, as: UTF8.self) }) == ["stayed", "went ahead"])
    }
}
