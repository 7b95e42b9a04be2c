import TestSupport
import Testing
import VaultSystem

@Suite struct DurabilityTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("kept", "old")
    }

    @Test func aHundredWritersLoseNothing() throws {
        let writers = try (0..<100).map { try box.start(["vault", "add", "w/\($0)"], input: Array("v\($0)".utf8)) }
        for writer in writers { #expect(try writer.finish().succeed().errors == "") }
        #expect(try box.vault("ls", "w/").lines.count == 100)
        for index in 0..<100 { #expect(try box.get("w/\(index)") == "v\(index)") }
    }

    @Test func aWriterKilledAtAnySystemCallLeavesAWholeVault() throws {
        try traced([], value: "first").succeed()
        let calls = try box.text("../trace").split(separator: "\n").compactMap { $0.split(separator: "(").first }
        var (seen, current, outcomes) = ([Substring: Int](), "first", Set<Bool>())
        for (index, call) in calls.enumerated().dropFirst() where call.allSatisfy({ $0 != " " }) {
            seen[call, default: 0] += 1
            let value = "value \(index)"
            let writer = try traced(["-e", "inject=\(call):signal=KILL:when=\(seen[call] ?? 1)"], value: value)
            let found = try box.get("kept")
            #expect(found == value || (found == current && writer.status != 0), "killed at \(call)")
            try box.vault("verify").succeed()
            if writer.status != 0 { outcomes.insert(found == value) }
            current = found
        }
        #expect(outcomes == [true, false], "kills must fall on both sides of the rename")
        try box.put("next", "v")
        #expect(try box.list() == ["secrets.vault"])
    }

    @Test(arguments: [
        "write:error=ENOSPC:when=1", "fsync:error=EIO:when=1", "fsync:error=ENOSPC:when=1", "/^rename:error=EIO",
    ])
    func aFailedWriteChangesNothing(fault: String) throws {
        let before = try box.read("secrets.vault")
        let writer = try traced(["-e", "inject=" + fault], value: "new")
        #expect(writer.status == 1 && writer.errors.contains("cannot"))
        #expect(try box.read("secrets.vault") == before)
        #expect(try box.list() == ["secrets.vault"])
    }

    @Test func aFailedFlushOfTheFolderIsNotAcknowledged() throws {
        #expect(try traced(["-e", "inject=fsync:error=EIO:when=2"], value: "new").status == 1)
        try box.vault("verify").succeed()
    }

    @Test func aDiskThatFillsHalfWayChangesNothing() throws {
        let writer = try box.shell("trap '' XFSZ; ulimit -f 40; vault set kept --generate --length 100000")
        #expect(writer.status == 1 && writer.errors.contains("ulimit -f"))
        #expect(try box.get("kept") == "old")
        #expect(try box.list() == ["secrets.vault"])
    }

    @Test func theFileIsFlushedBeforeItsNameAndTheFolderAfter() throws {
        try traced(["-e", "trace=fsync,/^rename"], value: "new").succeed()
        #expect(
            try box.text("../trace").split(separator: "\n").map { $0.prefix(5) } == [
                "fsync", "renam", "fsync", "+++ e",
            ])
    }

    @Test func aFileReplacedDuringTheWriteIsNotLost() throws {
        try box.shell("cp secrets.vault ../other; echo theirs | vault --vault ../other add pulled").succeed()
        // The writer stands still between its flush and its rename, for as long as the replacement takes.
        let held = ["strace", "-o", "../trace", "-e", "inject=fsync:signal=STOP:when=1", "vault", "set", "kept"]
        let writer = try box.start(held, input: Array("new".utf8))
        try box.waitUntil("the writer stopped") { (try? box.text("../trace"))?.contains("stopped by SIGSTOP") == true }
        try box.shell("test -e .secrets.vault.tmp; mv ../other secrets.vault; kill -CONT -\(writer.id)").succeed()
        try writer.finish().succeed()
        #expect(try [box.get("kept"), box.get("pulled")] == ["new", "theirs"])
    }

    @Test func aHeldLockTimesOutAndDoesNotStopReaders() throws {
        let lock = try LockedFolder(box.work)
        let error = #expect(throws: SystemError.self) { _ = try LockedFolder(box.work, waitingSeconds: 0) }
        #expect(error?.isTimeout == true)
        #expect(try box.get("kept") == "old")
        withExtendedLifetime(lock) {}
    }

    @Test func aSymlinkAndAModeAreKept() throws {
        try box.shell("mkdir real; mv secrets.vault real/v; chmod 640 real/v; ln -s real/v secrets.vault").succeed()
        try box.put("kept", "new")
        #expect(FileStatus(path: box.vaultPath, followingLinks: false)?.kind == .link)
        #expect(FileStatus(path: box.path("real/v"))?.permissions == 0o640)
        #expect(try box.vault("--vault", "real/v", "get", "kept").text == "new")
    }

    @Test func aWriteThatChangesNothingLeavesTheFileAlone() throws {
        let before = FileStatus(path: box.vaultPath)
        try box.put("kept", "old")
        try box.vault("rm", "-f", "absent").succeed()
        #expect(before?.permissions == 0o600 && FileStatus(path: box.vaultPath) == before)
    }

    @Test func closedStandardStreamsCannotReachTheFile() throws {
        try box.shell("vault set kept new <&- >&- 2>&-").succeed()
        try box.vault("verify").succeed()
        #expect(try box.get("kept") == "new")
    }

    private func traced(_ options: [String], value: String) throws -> Outcome {
        try box.run(["strace", "-o", "../trace"] + options + ["vault", "set", "kept"], input: Array(value.utf8))
    }
}
