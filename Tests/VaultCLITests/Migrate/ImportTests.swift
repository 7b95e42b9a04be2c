import TestSupport
import Testing

func importSample(_ name: String) -> String { Project.fixture("import/" + name) }

@Suite struct ImportTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test(arguments: ["legacy-single.json", "legacy-utf16.json", "legacy-commented.json"])
    func aLoneSetIsNamedAfterItsBucket(name: String) throws {
        try box.vault("import", importSample(name)).succeed()
        #expect(try box.vault("ls").lines == ["r2/media"])
        #expect(try box.get("r2/media:accessKeyId") == "425541c8766b065bc31833d433f7fa26")
    }

    @Test(arguments: ["legacy-array.json", "legacy-binary.plist", "legacy-xml.plist", "legacy-keychain.hex"])
    func theLegacyArrayComesBack(name: String) throws {
        try box.run(["vault", "import", "-"], input: box.read(importSample(name))).succeed()
        #expect(try box.vault("ls").lines == ["r2/backups", "r2/media", "r2/media-2"])
        let exported = try box.vault("export", "--format", "r2-json").text
        #expect(exported == (try box.text(importSample("legacy-array.json"))))
    }

    @Test(arguments: [
        ("legacy-missing-field.json", "line 8: set 2 has no secretAccessKey"), ("legacy-cut-short.json", ": line "),
    ])
    func aBadFileImportsNothing(name: String, cause: String) throws {
        let before = try box.read(box.vaultPath)
        let outcome = try box.vault("import", importSample(name))
        #expect(outcome.status == 8)
        #expect(outcome.errors.contains(name) && outcome.errors.contains(cause))
        #expect(!outcome.errors.contains("d413f652") && outcome.output.isEmpty)
        #expect(try box.read(box.vaultPath) == before)
    }

    @Test func aWindowsEnvFile() throws {
        try box.vault("import", importSample("windows.env"), "--prefix", "app/").succeed()
        let expected = try box.run(["cat", importSample("windows.env.expected.json")]).json([String: String].self)
        #expect(try box.vault("ls").lines.count == expected.count)
        for (name, value) in expected { #expect(try box.get("app/" + name) == value) }
    }

    @Test func aSkippedRemoteGetsAWarning() throws {
        let outcome = try box.vault("import", importSample("rclone.conf")).succeed()
        #expect(outcome.errors.contains("skipped 'nas'"))
        #expect(
            try box.get("photos:endpoint") == "https://ad326cfc17fd72ae0e06185137e202b8.eu.r2.cloudflarestorage.com")
    }

    @Test func repeatingAnImportLeavesTheFileUntouched() throws {
        try box.vault("import", importSample("legacy-array.json")).succeed()
        let before = try box.read(box.vaultPath)
        #expect(try box.vault("import", importSample("legacy-xml.plist")).errors.contains("3 unchanged"))
        try box.vault("import", importSample("legacy-single.json"), "--skip-existing").succeed()
        #expect(try box.read(box.vaultPath) == before)
    }

    @Test func otherFieldsNeedADecision() throws {
        try box.vault("add", "B", "--note", "kept", input: "old").succeed()
        let file = "A=1\nB=new\n"
        #expect(try box.vault("import", "-", input: file).status == 6)
        #expect(try box.vault("import", "-", "--dry-run", input: file).status == 6)
        #expect(try box.vault("ls").lines == ["B"])
        try box.vault("import", "-", "--skip-existing", input: file).succeed()
        #expect(try [box.get("A"), box.get("B")] == ["1", "old"])
        try box.vault("import", "-", "--overwrite", input: file).succeed()
        #expect(try box.get("B") == "new")
        #expect(try box.vault("get", "B", "--version", "1").text == "old")
        #expect(try box.vault("export", "B").text.contains("kept"))
    }

    @Test func newMetadataAloneIsTakenOnlyWithOverwrite() throws {
        try box.put("a", "pw")
        let file = "name,password,tags\na,pw,fresh\n"
        #expect(try box.vault("import", "-", input: file).succeed().errors.contains("other metadata"))
        #expect(try !box.vault("export").text.contains("fresh"))
        try box.vault("import", "-", "--overwrite", input: file).succeed()
        #expect(try box.vault("export").text.contains("fresh"))
    }

    @Test func overwritingKeepsAnEntryProtected() throws {
        let passphrase = ["VAULT_PROTECT_PASSPHRASE": "second"]
        try box.vault("add", "A", "--protect", "--kdf", "interactive", input: "old", with: passphrase).succeed()
        #expect(try box.vault("import", "-", "--overwrite", input: "A=new").status == 4)
        try box.vault("import", "-", "--overwrite", input: "A=new", with: passphrase).succeed()
        #expect(try box.vault("get", "A").status == 4)
        #expect(try box.vault("get", "A", with: passphrase).text == "new")
    }

    @Test func aDryRunListsNamesAndWritesNothing() throws {
        struct Report: Decodable { let added: [String] }
        let file = importSample("legacy-single.json")
        #expect(
            try box.vault("import", file, "--dry-run", "--name", "cdn").lines == [
                "add  cdn  r2  accessKeyId, accountId, bucketName, secretAccessKey"
            ])
        #expect(try box.vault("import", file, "--dry-run", "--json").json(Report.self).added == ["r2/media"])
        #expect(try box.vault("ls").lines.isEmpty)
    }

    @Test func wrongUseIsRefused() throws {
        #expect(try box.vault("import", "-", "--overwrite", "--skip-existing", input: "A=1").status == 2)
        #expect(try box.vault("import", "-", "--format", "toml", input: "A=1").status == 2)
        #expect(try box.vault("import", "-", "--name", "x", input: "A=1\nB=2").status == 8)
        #expect(try box.vault("import", "-").status == 8)
        #expect(try box.vault("import", "absent.json").status == 1)
        #expect(try box.shell("truncate -s 257M big; vault import big").status == 8)
    }

    @Test func aSealedVaultIsNamedAsOne() throws {
        let outcome = try box.vault("import", "secrets.vault")
        #expect(outcome.status == 8)
        #expect(outcome.errors.contains("is a sealed vault"))
    }
}
