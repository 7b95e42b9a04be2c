import TestSupport
import Testing

@Suite struct KeyKeepTests {
    let box: Sandbox
    let plain: String
    private let lock = "VAULT_NEW_PASSPHRASE=first vault key keep passphrase --kdf interactive"

    init() throws {
        box = try Sandbox.withKeyFile()
        plain = try box.text(box.keyPath)
    }

    @Test func aPassphraseIsSetChangedAndTakenOff() throws {
        try box.shell(lock).succeed()
        #expect(try box.vault("get", "token").status == 4)
        #expect(try box.vault("get", "token", with: ["VAULT_PASSPHRASE": "first"]).text == "hunter2")
        let session = try box.terminal(["vault", "key", "keep", "passphrase", "--kdf", "interactive"])
        try session.answer("Passphrase of the key file: ", with: "first")
        try session.answer("New passphrase for the key file: ", with: "second")
        try session.answer("Repeat", with: "second")
        #expect(try session.finish() == 0)
        #expect(try box.vault("key", "keep", "plain", with: ["VAULT_PASSPHRASE": "first"]).status == 4)
        try box.vault("key", "keep", "plain", with: ["VAULT_PASSPHRASE": "second"]).succeed()
        #expect(try box.text(box.keyPath) == plain)
        #expect(try box.shell("ls -lA ~/.config/vault | cut -c1-10").lines.dropFirst() == ["-rw-------"])
    }

    @Test func aKeyKeepsItsPinAndALinkStaysALink() throws {
        let pinned = try box.vault("member", "add", "ci", "--new-key").succeed().text
        try box.write("ci", pinned)
        try box.shell("ln -s ci link; \(lock) --key-file link; test -L link; grep -q ^vaultlk1_ ci").succeed()
        let fresh = ["VAULT_KEY_FILE": "ci", "VAULT_PASSPHRASE": "first", "XDG_STATE_HOME": box.root + "/fresh"]
        #expect(try box.vault("get", "token", with: fresh).text == "hunter2")
        #expect(try box.vault("init", "other.vault", with: fresh).status == 7)
        try box.vault("key", "keep", "plain", with: fresh).succeed()
        #expect(try box.text("ci") == pinned)
    }

    @Test(arguments: [
        ("vault key keep", 2), ("vault key keep keychain", 2), ("vault key keep age", 2),
        ("vault key keep plain --identity x", 2), ("VAULT_KEY=x vault key keep plain", 2),
        ("VAULT_KEY_COMMAND=true vault key keep plain", 2), ("vault key keep passphrase", 4),
        ("XDG_CONFIG_HOME=/nowhere vault key keep plain", 4), ("vault key keep plain --key-file secrets.vault", 4),
        ("vault key keep age --identity missing", 8), ("vault key keep age --identity ~/.config/vault/key", 8),
        ("cat ~/.config/vault/key | vault key keep plain --key-file /dev/stdin", 1),
        ("PATH=../bin vault key keep age --identity secrets.vault", 1),
    ])
    func aRefusalLeavesTheFile(script: String, status: Int32) throws {
        let outcome = try box.shell(script)
        #expect(outcome.status == status, "\(outcome.errors)")
        #expect(try box.text(box.keyPath) == plain)
    }

    @Test(arguments: [
        "exit 1", "true", "echo -----BEGIN; echo sealed", "yes",
        "case $1 in --encrypt) echo -----BEGIN;; *) vault keygen;; esac",
    ])
    func aKeeperThatDoesNotGiveTheKeyBackIsNotUsed(script: String) throws {
        try box.installScript("age", script)
        #expect(try box.vault("key", "keep", "age", "--identity", "secrets.vault").status == 1)
        #expect(try box.text(box.keyPath) == plain)
    }

    @Test func aFileThatIsReplacedMeanwhileStays() throws {
        let session = try box.terminal(["vault", "key", "keep", "passphrase", "--kdf", "interactive"])
        try session.answer("New passphrase", with: "first")
        let other = try box.shell("vault keygen | tee other; mv other ~/.config/vault/key").succeed().text
        try session.answer("Repeat", with: "first")
        #expect(try session.finish() == 6 && box.text(box.keyPath) == other)
    }

    @Test(
        arguments: ["write", "fsync:when=1", "fsync:when=2", "linkat", "?rename,?renameat"],
        ["error=EIO", "signal=KILL"])
    func aFailureAtAnyStepLeavesAKeyThatWorks(call: String, fault: String) throws {
        let strace = "strace -o ../trace -e 'inject=\(call):\(fault)' "
        #expect(try box.shell(strace + "env " + lock).status != 0)
        #expect(
            try box.vault("get", "token", "--key-file", box.keyPath, with: ["VAULT_PASSPHRASE": "first"]).text
                == "hunter2")
    }
}
