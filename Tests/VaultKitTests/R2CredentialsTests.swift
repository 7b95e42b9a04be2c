import Foundation
import TestSupport
import Testing
import VaultKit

struct R2CredentialsTests {
    private func fixture(_ name: String) throws -> Data {
        try Data(contentsOf: URL(filePath: Project.fixture("import/" + name)))
    }

    private func export(_ box: Sandbox) throws -> String {
        try box.vault("export", "--format", "r2-json").succeed().text
    }

    @Test func derivesTheEndpointAndHidesTheSecret() throws {
        var set = r2Set("media")
        #expect(set.endpoint?.absoluteString == "https://acc.r2.cloudflarestorage.com")
        set.jurisdiction = "eu"
        #expect(set.endpoint?.absoluteString == "https://acc.eu.r2.cloudflarestorage.com")
        #expect(try JSONDecoder().decode(R2Credentials.self, from: JSONEncoder().encode(set)) == set)
        set.accountId = "example.com/"
        #expect(set.endpoint == nil)
        var shown = "\(set) \([set]) \(String(reflecting: set))"
        dump(set, to: &shown)
        #expect(shown.contains("media") && !shown.contains("hunter2"))
    }

    @Test func savesTheEntriesThatImportMakes() throws {
        let (ours, theirs) = (try Sandbox.withVault(), try Sandbox.withVault())
        let sets = try JSONDecoder().decode([R2Credentials].self, from: fixture("legacy-array.json"))
        let before = try ours.revision()
        try R2Credentials.saveAll(sets, to: ours.store())
        try theirs.vault("import", Project.fixture("import/legacy-array.json")).succeed()
        #expect(try ours.revision() == before + 1)
        #expect(try ours.vault("ls").lines == ["r2/backups", "r2/media", "r2/media-2"])
        #expect(try export(ours) == export(theirs))
        #expect(try R2Credentials.loadAll(from: theirs.store()) == sets)
    }

    @Test func aLoadAndSaveKeepsUnknownFieldsNamesAndNotes() throws {
        let box = try Sandbox.withVault()
        let legacy = """
            [{"accountId": "a", "accessKeyId": "k", "secretAccessKey": "one", "bucketName": "media"},
             {"accountId": "a", "accessKeyId": "k", "secretAccessKey": "two", "bucketName": "media",
              "customDomain": null, "quota": 1.50, "label": "second"}]
            """
        try box.vault("import", "-", input: legacy).succeed()
        try box.vault("set", "r2/media-2", "--note", "kept").succeed()
        try box.put("r2/readme", "not a set")
        let (store, revision) = (try box.store(), try box.revision())
        var sets = try R2Credentials.loadAll(from: store)
        try R2Credentials.saveAll(sets, to: store)
        #expect(try box.revision() == revision && sets[1].customDomain == nil)
        sets[1].secretAccessKey = "rotated"
        try R2Credentials.saveAll([sets[1]], to: store)
        #expect(try box.get("r2/media-2:secretAccessKey") == "rotated")
        let exported = try export(box)
        for part in [#""customDomain": null"#, #""quota": 1.50"#, "second"] { #expect(exported.contains(part)) }
        #expect(try box.vault("export", "r2/media-2").text.contains("kept"))
        #expect(failure { try store.save([r2Set("readme")]) } == .wrongKind(name: "r2/readme"))
        try R2Credentials.deleteAll(from: store)
        #expect(try box.vault("ls").lines == ["r2/readme"])
    }

    @Test(arguments: ["legacy-single.json", "legacy-array.json", "legacy-utf16.json", "legacy-binary.plist"])
    func migratesOnce(_ name: String) throws {
        let (store, json) = (InMemorySecretStore(), try fixture(name))
        let sets = try R2Credentials.migrate(legacyJSON: json, to: store)
        #expect(sets.first?.bucketName == "media")
        #expect(try R2Credentials.migrate(legacyJSON: json, to: store) == sets && store.sets() == sets)
    }

    @Test func aMigrationThatFailsAddsNothing() throws {
        let store = InMemorySecretStore()
        try store.save([r2Set("backups")])
        func migrate(_ name: String) -> SecretStoreError? {
            failure { try R2Credentials.migrate(legacyJSON: fixture(name), to: store) }
        }
        #expect(migrate("legacy-missing-field.json")?.description.contains("set 2 has no secretAccessKey") == true)
        #expect(migrate("legacy-cut-short.json")?.kind == "invalidInput")
        #expect(migrate("legacy-array.json") == .alreadyExists(name: "r2/backups"))
        #expect(try store.sets() == [r2Set("backups")])
    }
}
