import Synchronization
import TestSupport
import Testing

/// A run is killed at one point after another, until one is no longer reached.
@Suite struct InterruptionTests {
    private static let kill: Int32 = 9

    /// Kills a run at its request number `point`, counted over the API and the store.
    private final class Trap: Sendable {
        let state = Mutex((run: Running?.none, left: 0))

        func trip() {
            state.withLock {
                $0.left -= 1
                if $0.left == 0 { $0.run?.send(signal: kill) }
            }
        }
    }

    private func account(creates: Bool) throws -> (account: Account, command: [String]) {
        let account = try Account()
        account.cloud.change { $0.delayMilliseconds = 100 }
        guard !creates else { return (account, account.creation()) }
        try account.addSet("r2/mine", of: account.addSet(), ["--local"])
        return (account, ["vault", "r2", "rotate", "r2/"])
    }

    private func finish(_ command: [String], in account: Account, creates: Bool) throws {
        #expect(try creates || account.works("r2/"))
        let isDone = try creates && account.works()
        if !isDone { try account.box.run(command).succeed() }
        #expect(try account.works("r2/") && (account.cloud.tokenIDs.count == 1 || account.hasLooseEnds()))
        try account.revoke()
        #expect(try account.cloud.tokenIDs == [account.keyID()] && account.works("r2/") && !account.hasLooseEnds())
    }

    @Test(arguments: [true, false], [true, false]) func atEachRequest(creates: Bool, isServed: Bool) throws {
        for point in 1... {
            let (account, command) = try account(creates: creates)
            let trap = Trap()
            account.cloud.change {
                $0.intercept = { _, serve in
                    let isFatal = trap.state.withLock { $0.left == 1 }
                    let reply = isFatal && !isServed ? .hangUp : serve()
                    trap.trip()
                    return reply
                }
            }
            account.cloud.store.change {
                $0.intercept = { _, _ in
                    trap.trip()
                    return nil
                }
            }
            let run = try trap.state.withLock {
                let run = try account.box.start(command)
                $0 = (run, point)
                return run
            }
            let outcome = try run.finish()
            trap.state.withLock { $0 = (nil, 0) }
            guard outcome.signal == Self.kill else {
                #expect(outcome.status == 0 && point > 3)
                return
            }
            try finish(command, in: account, creates: creates)
        }
    }

    /// A write is flushed, put in place and flushed again, so this stops both before and after each.
    @Test(arguments: [true, false]) func atEachWrite(creates: Bool) throws {
        for point in 1... {
            let (account, command) = try account(creates: creates)
            let strace = [
                "strace", "-o", "/dev/null", "-e", "trace=fsync", "-e", "inject=fsync:signal=KILL:when=\(point)",
            ]
            let outcome = try account.box.run(strace + command)
            guard outcome.status != 0 || outcome.signal != nil else {
                #expect(point > (creates ? 6 : 12))
                return
            }
            try #require(outcome.signal == Self.kill, "\(outcome.errors)")
            try finish(command, in: account, creates: creates)
        }
    }

    @Test func twoRunsAtOnceLeaveOneWorkingKey() throws {
        let (account, command) = try account(creates: false)
        let runs = try [account.box.start(command), account.box.start(command)]
        for run in runs { #expect(try [0, 6].contains(run.finish().status)) }
        try finish(command, in: account, creates: false)
    }
}
