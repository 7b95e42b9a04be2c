import TestSupport
import Testing

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

struct ReplayTests {
    /// A seed that is refused at the door would leave the fuzzer nothing to work on.
    @Test(arguments: FuzzTarget.all)
    func seedsAreAccepted(target: FuzzTarget) throws {
        for (index, seed) in try target.seeds().enumerated() { #expect(try target.run(seed), "seed \(index)") }
    }

    /// The inputs are past faults and awkward cases. A name that starts with `accepted-` or `refused-` says which.
    @Test(arguments: FuzzTarget.all)
    func keptInputsBreakNoRule(target: FuzzTarget) throws {
        let folder = "fuzz/\(target.name)/"
        let names = (try? FileManager.default.contentsOfDirectory(atPath: Fixtures.folder + folder)) ?? []
        #expect(!names.isEmpty, "Tests/Fixtures/\(folder) needs an input to replay")
        for name in names.sorted() {
            let isAccepted = try target.run(Fixtures.read(folder + name))
            if name.hasPrefix("accepted-") { #expect(isAccepted, "\(name)") }
            if name.hasPrefix("refused-") { #expect(!isAccepted, "\(name)") }
        }
    }

    @Test(arguments: FuzzTarget.all)
    func damagedSeedsBreakNoRule(target: FuzzTarget) throws {
        var random = SeededGenerator(seed: 1)
        let seeds = try target.seeds()
        for round in 0..<40 {
            var input = random.pick(seeds)
            let place = random.number(input.indices)
            input.replaceSubrange(place...place, with: random.bytes(round % 4 == 0 ? random.number(0..<4) : 1))
            #expect(throws: Never.self, "round \(round)") { try target.run(input) }
        }
    }
}
