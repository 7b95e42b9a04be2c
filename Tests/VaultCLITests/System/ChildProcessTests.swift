import TestSupport
import Testing
import VaultSystem
import VaultText

/// Input and output pass through pipes, which hold far less than these amounts.
@Suite struct ChildProcessTests {
    private let large = Bytes((0..<3_000_000).map { UInt8($0 % 251) })

    private func run(_ script: String, input: Bytes = [], limit: Int = 1 << 24) throws -> ChildProcess.Result {
        try ChildProcess.run(["sh", "-c", script], variables: .process, input: input, outputLimit: limit)
    }

    @Test func aChildThatWritesWhileItReadsGetsAndGivesEverything() throws {
        let result = try run("head -c 500000 /dev/zero >&2; cat", input: large)
        #expect(result.succeeded && result.output.elementsEqual(large) && result.errors.count == 4096)
    }

    @Test func aChildThatLeavesItsInputUnreadHarmsNothing() throws {
        #expect(try run("exit 3", input: large).ending == .exited(3))
    }

    @Test func errorsAfterTheOutputsEndDoNotBlockTheChild() throws {
        let result = try run("exec >&-; echo late >&2; head -c 500000 /dev/zero >&2")
        #expect(result.succeeded && result.errors.starts(with: "late\n".utf8))
    }

    @Test func aDaemonThatKeepsStandardErrorIsNotWaitedFor() throws {
        let daemon = String(decoding: try run("sleep 600 >/dev/null & echo $!").output, as: UTF8.self).trimmed
        #expect(try run("kill " + daemon).succeeded)
    }

    @Test func outputPastTheLimitStopsTheChild() throws {
        #expect(try run("printf 12345", limit: 5).output.count == 5)
        #expect(#expect(throws: SystemError.self) { try run("exec yes", limit: 5) }?.isOverLimit == true)
    }
}
