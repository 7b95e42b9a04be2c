import TestSupport
import Testing

@Suite struct UsageTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test(arguments: [
        ["hunter2"], ["get", "a", "b", "hunter2"], ["add", "x", "--hunter2"], ["add", "x", "-hunter2"],
        ["add", "x", "--field", "hunter2"], ["add", "x", "--raw=hunter2"], ["add", "x", "--expires", "hunter2"],
        ["member", "hunter2"], ["init", "new", "--kdf", "hunter2"], ["get"], ["--no-input"],
        ["add", "x", "--unknown=hunter2"],
    ])
    func wrongUsageNeverRepeatsAStrayWord(arguments: [String]) throws {
        let outcome = try box.run(["vault"] + arguments)
        #expect(outcome.status == 2 && outcome.output.isEmpty && !outcome.errors.contains("unter2"))
        #expect(outcome.errors.split(separator: "\n").count == 2)
    }

    @Test func aKeyGivenAsANameOrPathIsNotRepeated() throws {
        let key = try #require(box.variables["VAULT_KEY"])
        for arguments in [["get", key], ["merge", key], ["ls", "--vault", key]] {
            let outcome = try box.run(["vault"] + arguments)
            #expect(outcome.status != 0 && !outcome.errors.contains(key.suffix(20)))
        }
    }

    @Test(arguments: ["get KEY=hunter2", "export KEY=hunter2", "set x --unset key=hunter2"])
    func aValueAssignedToANameIsNotRepeated(command: String) throws {
        try box.put("x", "v")
        let outcome = try box.shell("vault " + command)
        #expect(outcome.status == 3 && outcome.errors.contains("=…'") && !outcome.errors.contains("hunter2"))
    }

    @Test func typosGetSuggestions() throws {
        try box.put("github/token", "v")
        #expect(try box.vault("gte", "x").errors.contains("`vault get`"))
        #expect(try box.vault("member", "ad").errors.contains("`vault member add`"))
        #expect(try box.vault("ls", "--jsno").errors.contains("--json"))
        #expect(try box.vault("get", "github/tokn").errors.contains("'github/token'"))
    }

    @Test func optionsStandAnywhereUntilTwoDashes() throws {
        try box.vault("--vault", "secrets.vault", "add", "--note=n", "--", "-x", "--y").succeed()
        #expect(try box.vault("get", "--vault=secrets.vault", "--", "-x").text == "--y")
    }

    @Test func helpLeadsWithExamples() throws {
        let help = try box.vault("add", "--help").succeed().text
        #expect(try box.vault("help", "add").text == help)
        #expect(help.split(separator: "\n")[1] == "Examples:")
        #expect(try box.vault("--version").text.hasPrefix("vault 2."))
    }

    @Test func aClosedPipeEndsItQuietly() throws {
        try box.vault("add", "big", "--generate", "--length", "1000000").succeed()
        for script in ["vault get big | head -c1", "trap '' PIPE; vault get big | head -c1", "vault ls | head -1"] {
            #expect(try box.shell(script).errors == "")
        }
        #expect(try box.shell("vault get big > /dev/full").status == 1)
    }

    @Test func memoryIsHiddenFromTheStart() throws {
        try box.run(["strace", "-o", "../trace", "-e", "trace=prctl,openat", "vault", "ls"]).succeed()
        let trace = try box.text("../trace")
        let hidden = try #require(trace.firstRange(of: "PR_SET_DUMPABLE"))
        #expect(try hidden.lowerBound < #require(trace.firstRange(of: "secrets.vault")).lowerBound)
    }

    @Test(.enabled(if: Project.binary.hasSuffix("/ship/vault"), "only the static binary brings its own start-up"))
    func startsWithoutProc() throws {
        try box.put("a", "found")
        let hide = ["-P", "/proc/self/exe", "-P", "/proc/self/maps", "-e", "inject=openat,/^readlink:error=ENOENT"]
        #expect(try box.run(["strace", "-o", "../trace"] + hide + ["vault", "get", "a"]).succeed().text == "found")
    }

    @Test func aCrashPrintsNoMemory() throws {
        let crash = ["strace", "-o", "../trace", "-e", "inject=flock:signal=SEGV", "vault", "set", "x"]
        let outcome = try box.run(crash, input: Array("hunter2".utf8), with: ["SWIFT_BACKTRACE": "enable=yes"])
        #expect(outcome.signal == 11 && !outcome.errors.contains("Crash") && !outcome.errors.contains("Registers"))
        #expect(try !box.text("../trace").contains("core dumped"))
    }
}
