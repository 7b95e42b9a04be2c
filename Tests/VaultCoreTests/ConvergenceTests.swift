import TestSupport
import Testing
import VaultSystem

@testable import VaultCore

/// Replicas edit and merge at random. The test keeps its own record of which edit saw which, and never asks the
/// code under test for it.
@Suite struct ConvergenceTests {
    private struct Edit {
        let name: EntryName
        let version: VersionID
        /// The field and value that it wrote, if it wrote one.
        let written: Field?
        let isPurge: Bool
        /// It replaced the whole entry: a removal, a resolution or a creation.
        let isTotal: Bool
        let saw: Set<Int>
    }

    @Test(arguments: 0..<40)
    func replicasEndAlikeAndLoseNothing(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        var replicas = Array(repeating: try Replica(), count: random.number(3..<6))
        var (seen, edits) = (replicas.map { _ in Set<Int>() }, [Edit]())
        for step in 0..<60 {
            let (one, other) = (random.number(replicas.indices), random.number(replicas.indices))
            if random.number(0..<5) < 2 {
                try replicas[one].merge(replicas[other])
                seen[one].formUnion(seen[other])
            } else if let edit = try Self.edit(&replicas[one], step: step, saw: seen[one], &random) {
                seen[one].insert(edits.count)
                edits.append(edit)
            }
        }
        for _ in 0..<3 {
            for one in replicas.indices.shuffled(using: &random) {
                for other in replicas.indices.shuffled(using: &random) { try replicas[one].merge(replicas[other]) }
            }
        }
        #expect(Set(replicas.map(\.vault.digest)).count == 1)
        let entries = try replicas[0].entries()
        for (index, edit) in edits.enumerated() {
            let entry = try #require(entries.first { $0.name == edit.name })
            let later = edits.filter { $0.name == edit.name && $0.saw.contains(index) }
            #expect(entry.knownIDs.contains(edit.version))
            if later.contains(where: \.isPurge) { #expect(!entry.versions.contains { $0.id == edit.version }) }
            guard !later.contains(where: { $0.isTotal || $0.written?.name == edit.written?.name }),
                let field = edit.written
            else { continue }
            #expect(entry.heads.contains { $0.content?.field(field.name) == field }, "edit \(index) is lost")
        }
    }

    @Test func aPurgedValueDoesNotComeBackFromAnOldCopy() throws {
        var replica = try Replica()
        let name = try EntryName("x")
        try replica.edit { try $0.put(Content(value: [1]), at: name) }
        var old = replica
        try old.edit { try $0.put(Content(value: [2]), at: EntryName("other")) }
        try replica.edit { try $0.remove(name, purge: true) }
        try old.merge(replica)
        try replica.merge(old)
        for side in [old, replica] { #expect(try side.vault.entry(name)?.versions.map(\.content) == [nil]) }
    }

    private static func edit(_ replica: inout Replica, step: Int, saw: Set<Int>, _ random: inout SeededGenerator) throws
        -> Edit?
    {
        let (name, action) = (try EntryName(random.pick(["a", "b", "c"])), random.number(0..<10))
        let before = try replica.vault.entry(name)
        var written: Field?
        try replica.edit { draft in
            if before?.status == .conflict {
                try draft.resolve(name, with: random.pick([.ours, .theirs]))
            } else if action < 2 {
                try draft.remove(name, purge: action == 0)
            } else {
                var content = try draft.content(name) ?? Content()
                let field = Field(random.pick(["f", "g", "h", "i"]), [UInt8(step)])
                content.set(field)
                try draft.put(content, at: name)
                written = field
            }
        }
        guard let after = try replica.vault.entry(name), after != before, let head = after.versions.last else {
            return nil
        }
        return Edit(
            name: name, version: head.id, written: written, isPurge: action == 0 && before?.status != .conflict,
            isTotal: written == nil || before?.status != .live, saw: saw)
    }
}
