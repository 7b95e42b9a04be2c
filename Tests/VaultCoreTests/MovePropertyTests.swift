import TestSupport
import Testing
import VaultText

@testable import VaultCore

/// Replicas set, remove and move a few names at random. A move purges its old name, and no merge may mistake that for a
/// wish to erase.
@Suite struct MovePropertyTests {
    private static let names = ["a", "b", "c"]

    /// With a base, two replicas always take each merge, as after a pull and a push. The later seeds move versions that have aged out.
    @Test(arguments: Array(0..<20) + [76, 155, 160, 231, 627, 879], [false, true])
    func aMergeErasesNothingThatNobodyPurged(seed: Int, hasBase: Bool) throws {
        var random = SeededGenerator(seed: seed)
        var replicas = Array(repeating: try Replica(), count: hasBase ? 2 : 3)
        var base = replicas[0].vault
        var replaced = Set<Bytes>()
        for step in 0..<40 {
            let (one, other) = (random.number(replicas.indices), random.number(replicas.indices))
            guard random.number(0..<4) == 0, one != other else {
                let before = replicas[one].vault
                replaced.formUnion(try Self.edit(&replicas[one], step: step, &random))
                // To settle a conflict can erase on purpose.
                guard try Purge.between(before, and: replicas[one].vault).isEmpty else { return }
                continue
            }
            let sides = [replicas[one], replicas[other]]
            replicas[one].vault = try Merge(
                ours: sides[0].vault, theirs: sides[1].vault, base: hasBase ? MergeBase(base, for: .merge) : nil,
                keys: [sides[0].key], time: .now()
            ).vault
            let current = try Self.values(in: replicas[one].entries())
            for side in sides {
                try #require(Purge.between(side.vault, and: replicas[one].vault).isEmpty, "step \(step) erased a value")
                let due = try Self.values(in: side.entries()).subtracting(replaced)
                try #require(due.isSubset(of: current), "step \(step) lost a value")
            }
            if hasBase { (base, replicas[other]) = (replicas[one].vault, replicas[one]) }
        }
    }

    private static func values(in entries: [Entry]) -> Set<Bytes> {
        Set(entries.flatMap(\.heads).compactMap { $0.content?["value"] })
    }

    /// Returns the values that the edit replaced.
    private static func edit(_ replica: inout Replica, step: Int, _ random: inout SeededGenerator) throws -> Set<Bytes>
    {
        let (name, target) = (try EntryName(random.pick(names)), try EntryName(random.pick(names)))
        let before = try replica.vault.entry(name)
        let isFree = try replica.vault.entry(target)?.status ?? .removed == .removed
        if before?.status == .live, isFree {
            try replica.edit { try $0.transfer([(name, target)], moving: true) }
            return []
        }
        try replica.edit { draft in
            if before?.status == .conflict {
                try draft.resolve(name, with: random.pick([.ours, .theirs]))
            } else if before?.status == .live, random.number(0..<2) == 0 {
                try draft.remove(name)
            } else {
                try draft.put(Content(value: [UInt8(step)]), at: name)
            }
        }
        return try values(in: [before].compactMap { $0 }).subtracting(
            values(in: [replica.vault.entry(name)].compactMap { $0 }))
    }
}
