import TestSupport
import Testing

/// Who may use a file after a write.
@Suite struct FileAccessTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    private func access() throws -> [String] { try box.shell("getfacl -cn secrets.vault").succeed().lines }

    @Test(arguments: ["set a --generate", "rekey"]) func theACLAndOtherAttributesStay(write: String) throws {
        try box.shell("setfacl -m u:4242:r secrets.vault; setfattr -n user.backup -v daily secrets.vault").succeed()
        try box.shell("vault " + write).succeed()
        #expect(try access() == ["user::rw-", "user:4242:r--", "group::---", "mask::r--", "other::---"])
        #expect(try box.shell("getfattr --only-values -n user.backup secrets.vault").text == "daily")
    }

    @Test func theFoldersDefaultACLLetsNobodyIn() throws {
        try box.shell("chmod 640 secrets.vault; setfacl -d -m u:4242:rw .; vault set a --generate").succeed()
        #expect(try access() == ["user::rw-", "group::r--", "other::---"])
    }

    @Test func anACLThatCannotBeKeptStopsTheWrite() throws {
        try box.shell("setfacl -m u:4242:r secrets.vault").succeed()
        let outcome = try box.shell("strace -o /dev/null -e inject=fsetxattr:error=EINVAL vault set a --generate")
        #expect(outcome.status == 1 && outcome.errors.contains("cannot keep the ACL"))
        #expect(try box.list() == ["secrets.vault"] && box.vault("has", "a").status == 3)
    }

    @Test(.enabled(if: Sandbox.isRoot)) func aWriterLetInByTheACLDoesNotShutOutTheOwner() throws {
        try box.handOver(to: 4241)
        try box.shell("chmod 640 secrets.vault; setfacl -m u:4242:rwx .; setfacl -m u:4242:rw secrets.vault").succeed()
        try box.shell(as: 4242, "echo theirs | vault set a", with: ["HOME": "/nowhere"]).succeed()
        #expect(try box.shell(as: 4241, "vault get a").text == "theirs")
        #expect(try access().filter { $0.hasPrefix("group") } == ["group::---", "group:4241:r--"])
    }

    @Test(.enabled(if: Sandbox.isRoot)) func rootLeavesAUsersHomeTheirs() throws {
        try box.shell("rm -rf ~/.local").succeed()
        try box.handOver(to: 4241)
        try box.shell("echo 1 | vault set a; echo 2 | vault set b --local; vault rekey; vault init new/v").succeed()
        #expect(try box.shell("find ~ . ! -user 4241 -o ! -group 4241").succeed().lines == [])
        #expect(try box.shell(as: 4241, "vault get a; vault get b; vault set c --generate").succeed().text == "12")
    }

    @Test(.enabled(if: Sandbox.isRoot)) func rootsAgentInAUsersHomeServesOnlyRoot() throws {
        try box.put("a", "s3cret")
        try box.handOver(to: 4241)
        try box.vault("unlock").succeed()
        defer { _ = try? box.vault("lock") }
        #expect(try box.vault("get", "a", with: ["VAULT_KEY": nil]).text == "s3cret")
        #expect(try box.shell(as: 4241, "vault get a", with: ["VAULT_KEY": nil]).status == 4)
        try box.shell(as: 4241, "vault unlock; vault lock").succeed()
    }

    @Test(.enabled(if: Sandbox.isRoot)) func rootsPlaintextIsNotGivenAway() throws {
        try box.put("a", "s3cret")
        try box.handOver(to: 4241)
        try box.shell("vault env a -o unnamed; \(Self.withoutUnnamedFiles) vault env a -o named").succeed()
        #expect(try box.shell("stat -c %u:%a unnamed named").lines == ["0:600", "0:600"])
    }

    @Test func withoutUnnamedFilesAKilledWriterLeavesAPrivateCopyUntilTheNextWrite() throws {
        try box.put("a", "s3cret")
        try box.write("out", "earlier")
        let killed = "strace -o /dev/null -e inject=/^rename:signal=KILL vault env a -o out"
        #expect(try box.shell(killed).status != 0 && box.text("out") == "earlier")
        #expect(try box.shell("stat -c %a .out.tmp").lines == ["600"])
        try box.shell("\(Self.withoutUnnamedFiles) vault env a -o out").succeed()
        #expect(try box.list() == ["out", "secrets.vault"] && box.text("out").contains("s3cret"))
    }

    /// An unnamed file gets its name through `/proc`.
    private static let withoutUnnamedFiles = "strace -o /dev/null -P /proc/self/fd -e inject=%%stat:error=ENOENT"
}
