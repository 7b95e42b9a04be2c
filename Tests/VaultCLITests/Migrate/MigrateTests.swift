import TestSupport
import Testing
import VaultSystem
import VaultText

@Suite struct MigrateTests {
    let box: Sandbox
    let legacy: Bytes

    init() throws {
        box = try Sandbox()
        legacy = try box.read(importSample("legacy-array.json"))
    }

    @Test(arguments: ["legacy-array.json", "legacy-binary.plist", "legacy-keychain.hex"])
    func plaintextIsSealedInPlace(name: String) throws {
        try box.write("secrets.vault", box.read(importSample(name)))
        for refusal in try [box.vault("ls"), box.vault("status")] {
            #expect(refusal.status == 5 && refusal.errors.contains("vault migrate"))
        }
        try box.vault("migrate").succeed()
        #expect(try box.vault("export", "--format", "r2-json").output == legacy)
        #expect(try !box.text("secrets.vault").contains("d413f652"))
        #expect(FileStatus(path: box.vaultPath)?.permissions == 0o600)
        #expect(try box.list() == ["secrets.vault"])
    }

    @Test func aSecondRunChangesNothing() throws {
        try box.write("old.json", legacy)
        try box.vault("migrate", "old.json").succeed()
        let sealed = try box.read("old.json")
        #expect(try box.vault("migrate", "--vault", "old.json").succeed().errors.contains("already a vault"))
        #expect(try box.read("old.json") == sealed)
    }

    @Test func aPassphraseAndASymlinkWork() throws {
        try box.write("real/store.json", legacy)
        box.variables["VAULT_KEY"] = nil
        box.variables["VAULT_PASSPHRASE"] = "correct horse"
        try box.shell("ln -s real/store.json secrets.vault; vault migrate --kdf interactive; test -L secrets.vault")
            .succeed()
        #expect(try box.get("r2/media:customDomain") == "cdn.example.com")
    }

    @Test(arguments: ["legacy-missing-field.json", "legacy-cut-short.json", "rclone.conf", "nested.json"])
    func whatCannotBeTakenWholeStays(name: String) throws {
        let original = try box.read(importSample(name))
        try box.write("secrets.vault", original)
        #expect(try box.vault("migrate").status == 8)
        #expect(try box.read("secrets.vault") == original)
    }

    @Test func noKeyOrAPinLeavesThePlaintext() throws {
        #expect(try box.vault("migrate").status == 1)
        try box.write("secrets.vault", legacy)
        #expect(try box.vault("migrate", with: ["VAULT_KEY": nil]).status == 4)
        #expect(try box.vault("migrate", with: ["VAULT_ID": String(repeating: "a", count: 64)]).status == 7)
        #expect(try box.read("secrets.vault") == legacy)
    }

    @Test func plaintextWhereAVaultWasIsNotSigned() throws {
        try box.vault("init", "secrets.vault").succeed()
        try box.write("secrets.vault", legacy)
        #expect(try box.vault("migrate").status == 7)
        #expect(try box.read("secrets.vault") == legacy)
    }
}
