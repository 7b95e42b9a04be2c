import TestSupport
import Testing

struct ReplayTests {
    /// A seed that is refused at the door would leave the fuzzer nothing to work on.
    @Test(arguments: FuzzTarget.all)
    func seedsAreAccepted(target: FuzzTarget) throws {
        for (index, seed) in try target.seeds().enumerated() { #expect(try target.run(seed), "seed \(index)") }
    }

    @Test(arguments: FuzzTarget.all)
    func pastFaultsStayFixed(target: FuzzTarget) throws {
        for input in try target.findings() { #expect(throws: Never.self) { try target.run(input) } }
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
