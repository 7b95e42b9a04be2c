import Testing
import VaultSystem

@testable import VaultCore

@Suite struct EntryMergeTests {
    private static func real(_ ours: Entry?, _ theirs: Entry?, _ base: EntryMerge.Base) -> (entry: Entry?, warns: Bool)
    {
        let merge = EntryMerge(ours: ours, theirs: theirs, base: base)
        return (merge.entry, merge.crossesErasure)
    }

    @Test func everyShortHistoryKeepsThePromises() throws {
        let depth = Variables.process["VAULT_HISTORY_DEPTH"].flatMap { Int($0) } ?? 3
        let histories = try ShortHistories(depth: depth, merging: Self.real)
        #expect(histories.faults.isEmpty, "\(histories.faults)")
        #expect(histories.mergeCount > 20_000)
    }

    @Test func aMergeThatIgnoresGitsBaseIsCaught() throws {
        let histories = try ShortHistories(depth: 2) { ours, theirs, _ in Self.real(ours, theirs, .unknown) }
        #expect(histories.faults["no current value is replaced unseen"] != nil)
    }

    @Test func aMergeThatRepeatsTheBasesPurgesIsCaught() throws {
        let histories = try ShortHistories(depth: 2) { ours, theirs, base in
            guard case .git(var start?) = base, start != ours, start != theirs else {
                return Self.real(ours, theirs, base)
            }
            start.purged = []
            return Self.real(ours, theirs, .git(start))
        }
        #expect(histories.faults["no value is lost"] != nil)
    }

    @Test func aMergeThatNeverWarnsIsCaught() throws {
        let histories = try ShortHistories(depth: 2) { (Self.real($0, $1, $2).entry, false) }
        #expect(histories.faults["no purge fails in silence"] != nil)
    }

    private func entry(_ changes: [Content?], on start: Entry? = nil) throws -> Entry {
        var entry = try start ?? Entry(name: EntryName("k"))
        for content in changes { entry.append(content, by: Stamp(author: "tester", time: .now(), epoch: 1)) }
        return entry
    }

    private func content(_ value: Int, note: String = "", size: Int = 1) -> Content {
        var content = Content(value: Array(repeating: UInt8(value), count: size))
        content.metadata.note = note
        return content
    }

    @Test(arguments: [9, 200])
    func notesPushNoValueOut(count: Int) throws {
        let entry = try entry((1...10).map { content($0) } + (1...count).map { content(10, note: "\($0)") })
        #expect(Set(entry.versions.compactMap { $0.content?["value"] }).count == 10 && entry.versions.count <= 50)
        #expect(entry.number == 10 + count && (count > 9 || entry.firstNumber == 1))
    }

    @Test func notesOnALargeValuePushNoValueOutEither() throws {
        let values = [1, 2].map { content($0, size: 400_000) }
        let entry = try entry(values + (1...5).map { content(2, note: "\($0)", size: 400_000) })
        #expect(entry.versions.first?.content == values[0] && entry.versions.count == 3)
    }

    @Test func theEleventhValuePushesTheFirstOut() throws {
        let entry = try entry((1...11).map { content($0) })
        #expect(entry.firstNumber == 2 && entry.versions.count == 10)
    }

    /// The revert's content is an ancestor of the edit, which would make it the base of both.
    @Test func aConflictThatGitsBaseShowedOutlivesAMergeWithoutIt() throws {
        let first = try entry([content(1)])
        let base = try entry([content(2)], on: first)
        let conflict = EntryMerge(ours: first, theirs: try entry([content(3)], on: base), base: .git(base)).entry
        let other = try entry([content(2, note: "n")], on: base)
        let values = EntryMerge(ours: conflict, theirs: other, base: .unknown).entry?.heads.map { $0.content?["value"] }
        #expect(values?.contains([1]) == true && values?.contains([3]) == true)
    }
}
