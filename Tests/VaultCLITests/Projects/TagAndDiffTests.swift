import TestSupport
import Testing

@Suite struct TagAndDiffTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        let values = """
            {"a/stage": "production", "a/token": "Zk3vQ8mX1rT6bN9cLw2e", "a/left": "1",
             "b/stage": "production", "b/token": "Yp7dH4sJ0gF5aV2uRx8q", "b/right": "1"}
            """
        try box.vault("import", "-", input: values).succeed()
    }

    private func revision() throws -> Int {
        struct Info: Decodable { let revision: Int }
        return try box.vault("info", "--json").json(Info.self).revision
    }

    @Test func diffComparesWithoutShowingAValue() throws {
        try box.vault("set", "b/stage", "--note", "metadata is no difference").succeed()
        let rows = try box.vault("diff", "a/", "b/", "--json").json([[String: String]].self)
        let expected = ["left only-left", "right only-right", "stage same", "token different"]
        #expect(rows.map { "\($0["name"] ?? "") \($0["status"] ?? "")" } == expected)
        let table = try box.vault("diff", "a", "b").succeed()
        #expect(table.lines.count == 4 && !table.text.contains("production"))
        #expect(try box.vault("diff", "a/", "absent/").status == 3)
    }

    @Test func tagChangesManyEntriesInOneWriteOrNone() throws {
        let before = try revision()
        #expect(try box.vault("tag", "x", "a/", "absent").status == 3)
        try box.vault("tag", "x", "a/", "b/stage", "a/left").succeed()
        try box.vault("tag", "x", "a/").succeed()
        #expect(try box.vault("ls", "--tag", "x").lines == ["a/left", "a/stage", "a/token", "b/stage"])
        #expect(try revision() == before + 1)
        try box.vault("tag", "x", "a/", "--remove").succeed()
        #expect(try box.vault("ls", "--tag", "x").lines == ["b/stage"])
    }

    @Test func aProtectedEntryIsTaggedWithoutItsPassphraseAndComparedWithIt() throws {
        let inner: [String: String?] = ["VAULT_PROTECT_PASSPHRASE": "inner"]
        try box.vault("set", "a/stage", "--protect", "--kdf", "interactive", with: inner).succeed()
        try box.vault("tag", "x", "a/").succeed()
        #expect(try box.vault("get", "a/stage", with: inner).text == "production")
        let rows = try box.vault("diff", "a/", "b/", "--json", with: inner).json([[String: String]].self)
        #expect(rows.contains(["name": "stage", "status": "same"]))
    }

    /// For each place that treats values as secrets, whether it takes the stage for one.
    private func placesThatGuardTheStage() throws -> [Bool] {
        try box.shell("vault member add leaver --new-key --yes").succeed()
        return try [
            box.vault("member", "rm", "leaver", "--json").succeed().text.contains("a/stage"),
            box.vault("ls", "a/stage", "-l").succeed().text.contains("exposed"),
            box.vault("audit", "--max-age", "1s").text.contains("a/stage"),
            box.vault("scan", "-", input: "production staging-2").text.contains("a/stage"),
            box.shell("vault run --mask a/ -- printenv STAGE").text == "***\n",
            box.shell("vault run --mask X=a/stage -- printenv X").text == "***\n",
            box.shell("vault run --mask a/stage:value -- printenv STAGE").text == "***\n",
            box.shell("GITHUB_ENV=github vault env a/ --format github").text.contains("production"),
        ]
    }

    @Test func notSecretHoldsEverywhere() throws {
        try box.put("a/stage", "staging-2")
        try box.put("a/stage", "production")
        #expect(try placesThatGuardTheStage() == Array(repeating: true, count: 8))
        try box.vault("tag", "not-secret", "a/stage", "b/stage").succeed()
        #expect(try placesThatGuardTheStage() == Array(repeating: false, count: 8))
        try box.vault("tag", "not-secret", "a/stage", "--remove").succeed()
        #expect(try box.vault("ls", "a/stage", "-l").text.contains("exposed"))
    }
}
