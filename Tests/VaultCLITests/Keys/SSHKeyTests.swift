import TestSupport
import Testing
import VaultText

@Suite struct SSHKeyTests {
    private static let passphrase = "cafe\u{301} \"horse\" $battery"
    let box: Sandbox

    init() throws {
        box = try Sandbox()
        box.variables["VAULT_KEY"] = nil
        box.variables["VAULT_KEY_FILE"] = box.home + "/id"
        box.variables["TMPDIR"] = box.root + "/bin"
    }

    /// Founds a vault with a new SSH key, and only then gives the key a passphrase. Returns its seed.
    @discardableResult
    private func found(locked: Bool, cipher: String = "aes256-ctr") throws -> [Bytes] {
        let path = box.home + "/id"
        try box.makeSSHKey(path)
        try box.shell("vault init secrets.vault; echo hunter2 | vault add token").succeed()
        let seed = try box.seed(inKeyFile: path)
        if locked {
            try box.run(["ssh-keygen", "-qp", "-a", "2", "-Z", cipher, "-N", Self.passphrase, "-f", path]).succeed()
        }
        return seed
    }

    @Test(arguments: ["", passphrase])
    func joinsReadsWritesMergesAndIsRemoved(passphrase: String) throws {
        let line = try box.makeSSHKey(box.home + "/id", passphrase: passphrase)
        if !passphrase.isEmpty {
            // Git passes this on to the merge driver.
            box.variables["VAULT_PASSPHRASE"] = passphrase
        }
        try box.liveAsAMember(publicKey: line)
    }

    @Test(arguments: ["", passphrase])
    func aMemberWithOneFolderHasItAloneAlsoThroughTheAgent(passphrase: String) throws {
        let line = try box.makeSSHKey(box.home + "/id", passphrase: passphrase)
        let owner = try Sandbox.withVault()
        for name in ["dev/token", "prod/token"] { try owner.put(name, "hunter2") }
        let pin = try owner.vault("member", "add", "ana", line, "--only", "dev/=writer").succeed().text
        try owner.send(to: box)
        defer { _ = try? box.vault("lock") }
        try box.shell("vault trust \(pin.trimmed); vault unlock", with: ["VAULT_PASSPHRASE": passphrase]).succeed()
        box.variables["VAULT_KEY_FILE"] = nil
        #expect(try box.get("dev/token") == "hunter2" && box.vault("get", "prod/token").status == 7)

        try box.put("dev/new", "by ana")
        try owner.put("prod/token", "changed")
        try box.merge(from: owner).succeed()
        try owner.merge(from: box).succeed()
        #expect(try owner.get("dev/new") == "by ana" && owner.get("prod/token") == "changed")
        try owner.vault("member", "access", "ana", "--only", "prod/=reader", "--yes").succeed()
        try owner.send(to: box)
        #expect(try box.get("prod/token") == "changed" && box.vault("get", "dev/new").status == 7)
    }

    @Test(arguments: [false, true])
    func everySourceOfAKeyTakesIt(locked: Bool) throws {
        try found(locked: locked)
        box.variables["VAULT_KEY_FILE"] = nil
        box.variables["VAULT_PASSPHRASE"] = locked ? Self.passphrase : nil
        let script = #"""
            vault get token --key-file ~/id
            VAULT_KEY=$(cat ~/id) vault get token
            VAULT_KEY=$(echo $(cat ~/id)) vault get token
            VAULT_KEY_COMMAND='cat ~/id' vault get token
            (printf '\357\273\277'; sed 's/$/\r/' ~/id) > windows; vault get token --key-file windows
            mkdir -p ~/.config/vault; ln -s ~/id ~/.config/vault/key; vault get token
            """#
        #expect(try box.shell(script).succeed().text == String(repeating: "hunter2", count: 6))
    }

    @Test func sshAddAsksOnceAndTheAgentHoldsTheKey() throws {
        try found(locked: true, cipher: "chacha20-poly1305@openssh.com")
        defer { _ = try? box.vault("lock") }
        #expect(try box.vault("get", "token").status == 4)
        #expect(try box.vault("pubkey").succeed().text.hasPrefix("vaultpk1_"))
        let session = try box.terminal(["vault", "unlock"], with: ["DISPLAY": ":99"])
        try session.answer("Enter passphrase for \(box.home)/id: ", with: "wrong")
        try session.answer("try again", with: Self.passphrase)
        #expect(try session.finish() == 0 && !session.screen.contains("horse"))
        try box.put("token", "signed through the agent")
        #expect(try box.vault("get", "token", with: ["VAULT_KEY_FILE": nil]).text == "signed through the agent")
        try box.vault("lock").succeed()
        #expect(try box.vault("get", "token").status == 4)
    }

    @Test func aKeyInAVariableIsAskedForToo() throws {
        try found(locked: true)
        let key = try box.text(box.home + "/id")
        let session = try box.terminal(["vault", "get", "token"], with: ["VAULT_KEY": key, "DISPLAY": ":99"])
        try session.answer("Enter passphrase", with: Self.passphrase)
        #expect(try session.finish() == 0 && session.screen.contains("hunter2"))
    }

    @Test func withoutThePassphraseItStaysLockedAndLeavesNothing() throws {
        try found(locked: true)
        let wrong = try box.vault("get", "token", with: ["VAULT_PASSPHRASE": "wrong"])
        #expect(wrong.status == 4 && wrong.errors.contains("wrong passphrase"))
        let unasked = try box.terminal(["vault", "get", "token", "--no-input"])
        #expect(try unasked.finish() == 4 && !unasked.screen.contains("Enter"))
        for (keys, status) in [("\n", Int32(4)), ("\u{3}", 130)] {
            let session = try box.terminal(["vault", "get", "token"])
            try session.expect("Enter passphrase")
            try box.waitUntil("the socket is gone") { try box.list(box.root + "/bin") == ["vault"] }
            session.press(keys)
            #expect(try session.finish() == status)
        }
        let bare = try box.vault("get", "token", with: ["VAULT_PASSPHRASE": "x", "PATH": box.root + "/bin"])
        #expect(bare.status == 4 && bare.errors.contains("ssh-add, which is not installed"))
        try box.installScript("ssh-add", "exit 2")
        #expect(try box.vault("get", "token", with: ["VAULT_PASSPHRASE": "x"]).errors.contains("ssh-add failed"))
        #expect(try box.list(box.root + "/bin") == ["ssh-add", "vault"])
    }

    @Test func neitherKeyNorPassphraseReachesAnArgumentOrAFile() throws {
        let seed = try found(locked: true)
        try box.write("phrase", Self.passphrase)
        box.variables["VAULT_PASSPHRASE_FILE"] = "phrase"
        try box.expectOnlyInTransit(
            seed + [Bytes(Self.passphrase.utf8)], during: "vault unlock; echo new | vault set token; vault lock")
    }

    @Test(arguments: [
        ("ssh-keygen -q -t rsa -b 1024 -N '' -f k", "an RSA key"),
        ("ssh-keygen -q -t ecdsa -N secret -a 1 -f k", "an ECDSA key"),
        ("ssh-keygen -q -t ecdsa -m PEM -N '' -f k", "OpenSSH's own format"), ("cp ~/id.pub k", "is a public key"),
        ("sed 3d ~/id > k", "cut short"), ("head -n 4 ~/id > k", "cut short"), ("cat ~/id ~/id > k", "cut short"),
    ])
    func anotherKeyIsRefusedWithItsCause(script: String, cause: String) throws {
        try found(locked: false)
        let outcome = try box.shell(script + "; vault get token --key-file k")
        #expect(outcome.status == 4 && outcome.errors.contains(cause), "\(outcome.errors)")
    }

    @Test func theKeyIsNeitherRepeatedNorOverwritten() throws {
        try found(locked: false)
        let key = try box.text(box.home + "/id")
        let secretLine = key.split(separator: "\n")[3]
        let misplaced = [
            try box.vault("get", "token", with: ["VAULT_KEY_FILE": nil, "VAULT_KEY_COMMAND": key]),
            try box.vault("get", "token", with: ["VAULT_KEY_FILE": key]), try box.vault("ls", "--vault", key),
            try box.vault("member", "add", "ana", key), try box.vault("member", "add", "ana", "--ssh", key),
        ]
        for outcome in misplaced { #expect(outcome.status != 0 && !outcome.errors.contains(secretLine)) }
        #expect(try box.vault("key", "keep", "plain").status == 8)
        #expect(try box.shell("cp ~/id copy; vault export -o copy").status != 0)
        #expect(try box.text(box.home + "/id") == key && box.text("copy") == key)
    }
}
