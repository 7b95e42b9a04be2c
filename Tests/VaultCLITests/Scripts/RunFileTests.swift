import TestSupport
import Testing
import VaultSystem

@Suite struct RunFileTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("key", "s3cret-key")
    }

    private func run(_ script: String, under wrapper: [String] = []) throws -> Outcome {
        try box.run(wrapper + ["vault", "run", "--file", "KEY=key", "--", "bash", "-c", script]).succeed()
    }

    @Test func theFileOutlastsTheCommandsDescriptors() throws {
        let closeAll = #"for ((n = 3; n < 200; n++)); do eval "exec $n<&-"; done"#
        #expect(try run(closeAll + "; cat $KEY").text == "s3cret-key")
    }

    @Test func theFileEndsWithTheCommand() throws {
        let path = try run("test -e $KEY && printf %s $KEY").text
        #expect(path.hasPrefix("/proc/"))
        try box.waitUntil("the file is gone") { !Path.exists(path) }
    }

    @Test func theKeeperHasNoVariablesAndIsNoChildOfTheCommand() throws {
        let script = "keeper=${KEY%/fd/*}; wc -c <$keeper/environ; grep -c \"^PPid:.$$\\$\" $keeper/status; true"
        #expect(try run(script).lines == ["0", "0"])
    }

    @Test func onAnOldKernelTheCommandHoldsTheFile() throws {
        let old = ["strace", "-o", "/dev/null", "-e", "inject=pidfd_open:error=ENOSYS"]
        #expect(try run("test $KEY = /proc/$$/fd/64 && cat $KEY", under: old).text == "s3cret-key")
    }
}
