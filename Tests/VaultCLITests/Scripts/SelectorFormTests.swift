import TestSupport
import Testing

@Suite struct SelectorFormTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    private func values(_ arguments: String) throws -> [String: String] {
        try box.shell("vault env --format json " + arguments).json([String: String].self)
    }

    @Test func aPrefixGivesASetNamesOfItsOwn() throws {
        try box.addSet(at: "http://127.0.0.1:1").succeed()
        let found = try values("Media_=r2/media")
        let own = found.filter { $0.key.hasPrefix("Media_") }
        let expected = [
            "Media_ACCESS_KEY_ID": StandInStore.keyId, "Media_SECRET_ACCESS_KEY": StandInStore.secret,
            "Media_ENDPOINT": "http://127.0.0.1:1", "Media_REGION": "auto", "Media_BUCKET": StandInStore.bucket,
            "Media_ACCOUNT_ID": StandInStore.accountId,
        ]
        #expect(own == expected && found["RCLONE_CONFIG_MEDIA_TYPE"] == "s3")
        #expect(found.keys.allSatisfy { $0.hasPrefix("Media_") || $0.hasPrefix("RCLONE_CONFIG_MEDIA_") })
        let temporary = try values("M_=r2/media --ttl 5m")
        #expect(temporary["M_SESSION_TOKEN"] != nil && !temporary.values.contains(StandInStore.secret))
        let script =
            "M_SESSION_TOKEN=old vault run --mask M_=r2/media -- sh -c 'echo $M_SECRET_ACCESS_KEY$M_SESSION_TOKEN'"
        #expect(try box.shell(script).text == "***\n")
    }

    @Test func aNameThatEndsInAnUnderscoreStillTakesOneField() throws {
        try box.addSet(at: "http://127.0.0.1:1").succeed()
        try box.put("plain", "v")
        #expect(try values("A_=plain B_=r2/media:bucketName") == ["A_": "v", "B_": StandInStore.bucket])
    }

    @Test func twoSetsThatGiveTheSameVariablesEarnAWarning() throws {
        for name in ["one", "two"] { try box.addSet(name, at: "http://127.0.0.1:1").succeed() }
        #expect(try box.vault("env", "one", "two").succeed().errors.contains("PREFIX_=two"))
        #expect(try box.vault("env", "one", "one", "TWO_=two").succeed().errors.isEmpty)
    }

    @Test func keepCaseLeavesNamesAsTheyAre() throws {
        try box.vault("add", "tf/TF_VAR_db-pass", "--field", "userName=u", "-", input: "v").succeed()
        #expect(try values("tf/ --keep-case") == ["TF_VAR_db_pass": "v", "TF_VAR_db_pass_userName": "u"])
        #expect(try values("tf/TF_VAR_db-pass:value --keep-case") == ["TF_VAR_db_pass": "v"])
        try box.put("tf/fpath", "/tmp")
        #expect(try box.vault("env", "tf/", "--keep-case").status == 8)
    }

    @Test func anEnvFileFillsInReferencesInsideValues() throws {
        try box.put("db", "p@ssword")
        try box.write("a.env", "URL=x://{{ vault://db | url }}@host\nSTRAY=x://vault://db\nOTHER={{ .Name }}\n")
        let outcome = try box.vault("env", "--env-file", "a.env", "--format", "json")
        let expected = ["URL": "x://p%40ssword@host", "STRAY": "x://vault://db", "OTHER": "{{ .Name }}"]
        #expect(try outcome.json([String: String].self) == expected)
        #expect(outcome.errors.contains("a.env:2") && !outcome.errors.contains("a.env:1"))
        #expect(try box.shell("vault run --mask --env-file a.env -- printenv URL").text == "x://***@host\n")
        try box.vault("rm", "db").succeed()
        let missing = try box.vault("env", "--env-file", "a.env")
        #expect(missing.status == 3 && missing.errors.contains("a.env:1"))
        #expect(try box.vault("audit", "--require", "a.env").text.contains("a.env:1"))
    }

    @Test func githubMasksNoBooleanAndWarnsOfShortValues() throws {
        try box.vault("import", "-", input: #"{"debug": "True", "pool": "25", "port": "8080"}"#).succeed()
        try box.vault("tag", "not-secret", "port").succeed()
        let outcome = try box.vault("env", "/", "--format", "github", with: ["GITHUB_ENV": "github"]).succeed()
        #expect(outcome.lines == ["::add-mask::25"])
        #expect(outcome.errors.contains("POOL") && outcome.errors.contains("not-secret"))
        #expect(!outcome.errors.contains("PORT") && !outcome.errors.contains("DEBUG"))
    }

    @Test func githubLeavesAProfileAloneAndEmptiesAStaleToken() throws {
        try box.addSet(at: "http://127.0.0.1:1").succeed()
        let stale: [String: String?] = ["GITHUB_ENV": "github", "AWS_PROFILE": "old", "AWS_SESSION_TOKEN": "old"]
        let outcome = try box.vault("env", "r2/media", "--format", "github", with: stale).succeed()
        let written = try box.text("github")
        #expect(written.contains("AWS_SESSION_TOKEN<<") && !written.contains("AWS_PROFILE"))
        #expect(outcome.errors.contains("AWS_PROFILE"))
    }
}
