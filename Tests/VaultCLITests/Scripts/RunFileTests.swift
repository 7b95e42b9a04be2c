import TestSupport
import Testing
import VaultSystem

@Suite struct RunFileTests {
    /// The keeper is the process that holds the lock on the file's folder.
    static let findKeeper = #"keeper=$(grep ":$(stat -c %i ${KEY%/*}) " /proc/locks | awk '{print $5}'); "#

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

    @Test func thePathIsRealPrivateAndInMemory() throws {
        let script = #"test "$(realpath $KEY)" = $KEY && stat -c '%F %a' $KEY ${KEY%/*} && stat -fc %T $KEY"#
        #expect(try run(script).lines == ["regular file 600", "directory 700", Project.isLinux ? "tmpfs" : "hfs"])
    }

    @Test(arguments: ["exit 0", "kill -KILL $$", "kill -KILL 0", "mkdir $KEY.d; cp $KEY $KEY.d/copy"])
    func theFolderEndsWithTheCommand(ending: String) throws {
        let script = "test -e $KEY && printf %s $KEY; " + ending
        let path = try box.run(["vault", "run", "--file", "KEY=key", "--", "bash", "-c", script]).text
        try #require(path.contains("/vault-memory-"))
        try box.waitUntil("the folder is gone") { !Path.exists(Path.folder(of: path)) }
    }

    @Test(arguments: [("app/config.json", "secret.json"), ("v1.2/token", "secret")])
    func theNameShowsOnlyTheEntrysExtension(entry: String, name: String) throws {
        try box.put(entry, "{}")
        #expect(try box.shell("vault run --file F=\(entry) -- sh -c 'basename $F'").lines == [name])
    }

    @Test(arguments: ["LD_PRELOAD", "DYLD_INSERT_LIBRARIES"]) func anEntryCannotChooseALibrary(name: String) throws {
        try box.put("app/" + name, "library")
        #expect(try box.shell("vault run app/ -- true").status == 8)
    }

    @Test func theKeeperHasNoVariablesAndIsNoChildOfTheCommand() throws {
        let script = Self.findKeeper + #"wc -c </proc/$keeper/environ; grep -c "^PPid:.$$\$" /proc/$keeper/status; :"#
        #expect(try run(script).lines == ["0", "0"])
    }

    @Test func theFolderEndsWithAKilledKeeper() throws {
        let path = try run(Self.findKeeper + "kill -KILL $keeper && printf %s $KEY").text
        try box.waitUntil("the folder is gone") { !Path.exists(Path.folder(of: path)) }
    }

    @Test func anAbandonedFolderIsRemovedByTheNextKeeper() throws {
        let abandoned = "f=$(mktemp -d /dev/shm/vault-memory-XXXXXX); echo left >$f/secret; printf %s $f"
        let folder = try box.shell(abandoned).succeed().text
        _ = try run("true")
        #expect(!Path.exists(folder))
    }

    @Test func withoutAShellThePathIsStillReal() throws {
        let none = ["strace", "-f", "-o", "/dev/null", "-P", "/bin/sh", "-e", "inject=execve:error=ENOENT"]
        #expect(try run("test $(realpath $KEY) = $KEY && cat $KEY", under: none).text == "s3cret-key")
    }

    @Test func aFileInUseIsLeftAloneByTheNextKeeper() throws {
        box.variables["INNER"] = box.variables["VAULT_KEY"]
        #expect(try run("VAULT_KEY=$INNER vault run --file B=key -- true && cat $KEY").text == "s3cret-key")
    }

    @Test func withNoFolderInMemoryThePathIsTheKeepersDescriptor() throws {
        let none = ["strace", "-f", "-o", "/dev/null", "-e", "inject=statfs:error=ENOSYS"]
        #expect(try run("[[ $KEY = /proc/*/fd/64 ]] && cat $KEY", under: none).text == "s3cret-key")
    }

    @Test func onAnOldKernelTheCommandHoldsTheFile() throws {
        let old = ["strace", "-f", "-o", "/dev/null", "-e", "inject=pidfd_open:error=ENOSYS"]
        #expect(try run("test $KEY = /proc/$$/fd/64 && cat $KEY", under: old).text == "s3cret-key")
    }
}
