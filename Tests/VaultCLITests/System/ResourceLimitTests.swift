import TestSupport
import Testing
import VaultText

/// When the system says no, the message names the real cause and the vault is as it was.
@Suite struct ResourceLimitTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("kept", "old")
    }

    @Test(.enabled(if: Project.isLinux), arguments: ["-v", "-d"]) func runningOutOfMemoryIsOneLine(limit: String) throws
    {
        try box.write("large", Bytes(repeating: 97, count: 16_000_000))
        // The least with which the program starts depends on how it was linked.
        let least = try #require(
            try stride(from: 4096, to: 1 << 20, by: 4096).first {
                try box.shell("ulimit \(limit) \($0); exec vault get kept").status == 0
            })
        for extra in [0, 8192, 20480] {
            let outcome = try box.shell("ulimit \(limit) \(least + extra); exec vault set kept --raw <large")
            #expect(outcome.status == 1)
            #expect(outcome.errors == "vault: out of memory: raise the limit of `ulimit -v` or `-d`\n")
        }
        #expect(try box.get("kept") == "old")
    }

    @Test(arguments: ["set kept --generate --length 100000", "export -o out", "get long >out"])
    func passingTheFileSizeLimitIsAnError(command: String) throws {
        try box.put("long", String(repeating: "x", count: 50_000))
        let outcome = try box.shell("ulimit -f 40; exec vault " + command)
        #expect(outcome.status == 1 && outcome.errors.contains("ulimit -f"))
        #expect(try box.get("kept") == "old" && !box.list().contains { $0.hasSuffix(".tmp") })
    }

    @Test func theCommandOfRunStillGetsTheSignal() throws {
        let outcome = try box.shell("ulimit -f 1; exec vault run kept -- head -c 9999 /dev/zero >out")
        #expect(outcome.signal != nil)
    }

    @Test(arguments: 4...8) func tooFewDescriptorsAreNamed(count: Int) throws {
        let outcome = try box.run(["bash", "-c", "ulimit -n \(count); exec vault set kept --generate"])
        #expect(outcome.status == 0 || (outcome.status == 1 && outcome.errors.contains("ulimit -n")))
    }

    @Test func tooFewProcessesAreNamed() throws {
        let script = Self.withoutProcessesOrThreads + " vault get kept"
        let outcome = try box.shell(script, with: ["VAULT_KEY": nil, "VAULT_KEY_COMMAND": "true"])
        #expect(outcome.status == 1 && outcome.errors.contains("ulimit -u"))
    }

    @Test func aLargeVaultIsReadWithoutThreads() throws {
        try box.write("many.env", (0..<3000).map { "K\($0)=\(String(repeating: "v", count: 200))\n" }.joined())
        try box.vault("import", "many.env").succeed()
        #expect(try box.shell(Self.withoutProcessesOrThreads + " vault ls").succeed().lines.count == 3001)
        #expect(try box.text("../trace").contains("INJECTED"))
    }

    @Test(
        .enabled("mounting takes privileges") { try Project.isLinux && Sandbox().shell("unshare -m true").status == 0 })
    func aVaultThatIsMountedByItselfIsNamed() throws {
        for folderAccess in ["rw", "ro"] {
            let outcome = try box.run([
                "unshare", "-m", "sh", "-ec",
                """
                mkdir -p inside; touch inside/v; mount --bind -o \(folderAccess) inside inside
                mount --bind secrets.vault inside/v; vault --vault inside/v set kept --generate
                """,
            ])
            #expect(outcome.status == 1 && outcome.errors.contains("it is a mount point"))
        }
        #expect(try box.get("kept") == "old" && box.list("inside") == ["v"])
    }

    /// What `ulimit -u` does, though not to root.
    private static let withoutProcessesOrThreads = "strace -o ../trace -e 'inject=/clone|fork:error=EAGAIN'"
}
