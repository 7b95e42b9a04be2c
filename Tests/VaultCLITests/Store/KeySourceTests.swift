import TestSupport
import Testing
import VaultCrypto
import VaultSystem

@Suite struct KeySourceTests {
    let box: Sandbox
    let key: String

    init() throws {
        box = try Sandbox.withVault()
        try box.put("x", "v")
        key = box.variables.removeValue(forKey: "VAULT_KEY") ?? ""
        try box.write("key", "  \(key)\r\n")
    }

    @Test func eachSourceOpensTheVault() throws {
        #expect(try box.vault("get", "x").status == 4)
        #expect(try box.vault("get", "x", "--key-file", "key").text == "v")
        for (name, value) in ["VAULT_KEY": " \(key)\n", "VAULT_KEY_FILE": "key", "VAULT_KEY_COMMAND": "cat key | cat"] {
            #expect(try box.vault("get", "x", with: [name: value]).text == "v")
        }
        try box.write(box.home + "/.config/vault/key", key)
        #expect(try box.vault("get", "x", with: ["VAULT_KEY": ""]).text == "v")
    }

    @Test func aKeyGivenAsTheCommandIsNotRepeated() throws {
        let outcome = try box.vault("get", "x", with: ["VAULT_KEY_COMMAND": " " + key])
        #expect(outcome.status == 4 && outcome.errors.contains("not a command"))
        #expect(!outcome.errors.contains(key.suffix(20)))
    }

    @Test func aWrongSourceIsAnErrorAndNotSkipped() throws {
        let typo = String(key.dropLast()) + (key.last == "0" ? "1" : "0")
        let publicKey = try box.vault("pubkey", "--key-file", "key").succeed().text
        for (text, cause) in [
            (KeyPair.random().text(), "does not open"), (typo, "mistyped"), (publicKey, "is a public key"),
        ] {
            let read = try box.vault("get", "x", with: ["VAULT_KEY": text, "VAULT_KEY_FILE": "key"])
            #expect(read.status == 4 && read.errors.contains(cause) && !read.errors.contains(text.suffix(20)))
        }
        let misplaced = try box.vault("get", "x", with: ["VAULT_KEY_FILE": key])
        #expect(misplaced.status == 4 && !misplaced.errors.contains(key.suffix(20)))
        #expect(try box.vault("get", "x", with: ["VAULT_KEY_COMMAND": "cat key; false"]).status == 4)
        #expect(try box.vault("get", "x", with: ["VAULT_KEY_FILE": "/dev/zero"]).status == 4)
    }

    @Test func aKeyCommandLeavesStandardInputAlone() throws {
        try box.shell("echo piped | VAULT_KEY_COMMAND='cat; cat key' vault set x").succeed()
        #expect(try box.vault("get", "x", "--key-file", "key").text == "piped")
    }

    @Test func composedAndDecomposedPassphrasesAreOne() throws {
        box.variables["VAULT_FILE"] = "p.vault"
        try box.vault("init", "--kdf", "interactive", with: ["VAULT_PASSPHRASE": "caf\u{e9}"]).succeed()
        try box.write("phrase", "cafe\u{301}\n")
        try box.vault("ls", with: ["VAULT_PASSPHRASE_FILE": "phrase"]).succeed()
        #expect(try box.vault("ls", with: ["VAULT_PASSPHRASE": "cafe"]).status == 4)
        #expect(try box.shell("cat phrase | vault ls").status == 4)
    }

    @Test func keygenNeverOverwritesAndCanLockAKey() throws {
        #expect(try box.vault("keygen", "-o", "key").status == 6)
        box.variables["VAULT_PASSPHRASE"] = "phrase"
        let made = try box.vault("keygen", "--passphrase", "--kdf", "interactive", "-o", "locked").succeed()
        #expect(FileStatus(path: box.path("locked"))?.permissions == 0o600)
        box.variables["VAULT_KEY_FILE"] = "locked"
        #expect(try box.vault("pubkey", with: ["VAULT_PASSPHRASE": nil]).text == made.text)
        try box.shell("vault init other; vault --vault other ls").succeed()
        #expect(try box.vault("--vault", "other", "ls", with: ["VAULT_PASSPHRASE": nil]).status == 4)
    }

    @Test func initMakesTheDefaultVaultAndKey() throws {
        try box.shell("cd ..; vault init --key; echo v | vault add default; vault has default").succeed()
        #expect(try box.list(box.home + "/.local/share/vault") == ["default.vault"])
        #expect(try box.vault("init", "--key").status == 6)
        let keyless = try box.vault("init", "new.vault")
        #expect(keyless.status == 4 && keyless.errors.contains("--key"))
    }

    @Test func theNearestVaultIsFoundInAnyFolderAndLocale() throws {
        let bare: [String: String?] = [
            "VAULT_KEY": key, "HOME": nil, "XDG_STATE_HOME": box.home, "LANG": nil, "LC_ALL": "C",
        ]
        let script = "mkdir -p 'a b/密 码/deep'; cd 'a b/密 码'; vault init .; cd deep; echo é | vault add ü; vault get ü"
        #expect(try box.shell(script, with: bare).succeed().text == "é")
        #expect(try box.vault("has", "ü", with: bare).status == 3)
        #expect(try box.vault("ls", "--vault", "absent", with: bare).status == 1)
    }
}
