import TestSupport
import Testing
import VaultSystem

@Suite struct ExportTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.vault("import", importSample("export-v1.json")).succeed()
    }

    private func names(_ selectors: String...) throws -> [String] {
        struct Entry: Decodable { let name: String }
        struct Archive: Decodable { let entries: [Entry] }
        return try box.run(["vault", "export"] + selectors).succeed().json(Archive.self).entries.map(\.name)
    }

    @Test(arguments: ["json", "csv"])
    func anotherVaultGetsEverything(format: String) throws {
        try box.shell("vault init new.vault; vault export --format \(format) | vault import - --vault new.vault")
            .succeed()
        #expect(try box.vault("export", "--vault", "new.vault").text == box.text(importSample("export-v1.json")))
    }

    @Test func selectorsPickEachEntryOnce() throws {
        try box.put("top", "1")
        #expect(try names("/") == ["top"])
        #expect(try names("top", "r2/", "r2/media") == ["r2/media", "top"])
        #expect(try box.vault("export", "absent").status == 3)
        #expect(try box.vault("export", "absent/").status == 3)
    }

    @Test func localAndRemovedEntriesStayBehind() throws {
        try box.vault("add", "mine", "--local", input: "1").succeed()
        try box.vault("rm", "tls/key").succeed()
        #expect(try names() == ["r2/media"])
        #expect(try box.vault("export", "mine").status == 3)
    }

    @Test func theFileIsPrivateAndNeverTheVault() throws {
        #expect(try box.vault("export", "-o", "out.json").succeed().output.isEmpty)
        #expect(FileStatus(path: box.path("out.json"))?.permissions == 0o600)
        #expect(try box.vault("export", "-o", "secrets.vault").status == 2)
    }

    @Test func aFormulaIsTextInCSVAndComesBack() throws {
        try box.put("sum", "=1+1")
        #expect(try box.vault("export", "sum", "--format", "csv").text.contains("sum,secret,value,'=1+1,"))
        try box.shell("vault export sum --format csv | vault import - --name copy").succeed()
        #expect(try box.get("copy") == "=1+1")
    }

    @Test func aProtectedEntryIsOpenedOnlyForCSV() throws {
        let passphrase = ["VAULT_PROTECT_PASSPHRASE": "second"]
        try box.vault("add", "p", "--protect", "--kdf", "interactive", input: "hunter2", with: passphrase).succeed()
        try box.shell("vault export p | vault import - --name copy").succeed()
        #expect(try box.vault("get", "copy").status == 4)
        #expect(try box.vault("get", "copy", with: passphrase).text == "hunter2")
        #expect(try box.vault("export", "p", "--format", "csv").status == 4)
        #expect(try box.vault("export", "p", "--format", "csv", with: passphrase).text.contains("hunter2"))
    }
}
