import TestSupport
import Testing
import VaultText

/// A secret is not taken for a setting, and a broken value not for a good one.
@Suite struct StaleValueTests {
    private struct Shown: Decodable {
        let tags: [String]
        let values: [String: String]
    }

    private let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    private func shown(_ name: String) throws -> Shown { try box.vault("show", name, "--json").json(Shown.self) }

    @Test(arguments: [
        ("REDIS_URL", "redis://redis:6379", "redis://:hunter2@redis:6379", false),
        ("REDIS_URL", "redis://redis:6379", "redis://redis:6379?password=abc", false),
        ("HOOK", "https://example.com/a", "https://example.com/T0k3nX9fQ2", false),
        ("HOST", "localhost", "hunter2", false), ("HOST", "localhost", "correct-horse-battery-staple", false),
        ("DB_PASSWORD", "none", "swordfish", false), ("PIN", "0", "4821", false),
        ("REDIS_URL", "redis://redis:6379", "redis://cache2.internal:6380/1", true),
        ("LOG_LEVEL", "info", "debug", true), ("TOKEN_TTL", "3600", "7200", true),
        ("CRON", "0 3 * * *", "*/15 1,13 * * 1-5", true), ("HOST", "localhost", "10.0.0.12", true),
    ])
    func theTagStaysOnlyOnAValueOfTheSameLook(name: String, old: String, new: String, stays: Bool) throws {
        try box.vault("add", name, "--tag", "not-secret", input: old).succeed()
        let told = try box.vault("set", name, input: new).succeed().errors.contains("lost the tag not-secret")
        #expect(try shown(name).tags == (stays ? ["not-secret"] : []) && told != stays)
    }

    @Test func everyWayToSetAValueDropsTheTagUnlessItIsMeant() throws {
        let secret = "redis://:Xk29fjQm38sl@redis"
        try box.shell("for n in A B C; do echo redis://redis | vault add $n --tag not-secret -; done").succeed()
        try box.vault("import", "-", "--overwrite", input: "A=\(secret)\n").succeed()
        try box.vault("edit", "B", with: ["EDITOR": "printf %s '\(secret)' >"]).succeed()
        try box.vault("set", "C", "--tag", "not-secret", "-", input: secret).succeed()
        #expect(try ["A", "B", "C"].map { try shown($0).tags } == [[], [], ["not-secret"]])
        #expect(try box.vault("run", "--mask", "A", "--", "printenv", "A").lines == ["***"])
        #expect(try box.vault("scan", "-", input: "redis://redis").status == 0)
    }

    @Test func aSecretInTheHistoryOfASettingIsStillScannedFor() throws {
        try box.put("URL", "redis://:Xk29fjQm38sl@redis")
        try box.vault("set", "URL", "--tag", "not-secret", "-", input: "redis://redis").succeed()
        #expect(try box.vault("scan", "-", input: "redis://:Xk29fjQm38sl@redis").status == 10)
    }

    @Test func notesAndAURLWithAPasswordAreHidden() throws {
        try box.vault("import", "-", input: "title,url,password,notes\nsite,https://me:telltale@a.test,p,telltale\n")
            .succeed()
        for words in [["show", "site"], ["ls", "--json"]] {
            #expect(try !box.run(["vault"] + words).succeed().text.contains("telltale"))
        }
        #expect(try box.get("site:notes") == "telltale")
    }

    @Test func aPasswordCannotBreakItsURL() throws {
        try box.write(".env", "DB_PASSWORD=first-Xk29\nDATABASE_URL=postgres://app:${DB_PASSWORD}@db/app\n")
        try box.vault("adopt", ".env", "--plain", "DATABASE_URL").succeed()
        try box.put("dev/DB_PASSWORD", "a/b#c-9")
        #expect(try box.vault("run", "--", "printenv", "DATABASE_URL").lines == ["postgres://app:a%2Fb%23c-9@db/app"])
        try box.write("own.env", "URL=postgres://app:{{ vault://dev/DB_PASSWORD }}@db/app\n")
        let masked = try box.vault("run", "--mask", "--env-file", "own.env", "--", "printenv", "URL")
        #expect(masked.lines == ["postgres://app:***@db/app"])
    }

    @Test(arguments: ["postgres://app:${DB_PASSWORD}@db/app", "Server=db;User=app;Password=${DB_PASSWORD}"])
    func checkNamesASealedCopyOfAnEarlierPassword(address: String) throws {
        try box.write(".env", "DB_PASSWORD=first-Xk29\nDATABASE_URL=\(address)\n")
        try box.shell("vault adopt .env; vault check; echo 'a/b#c' | vault set dev/DB_PASSWORD").succeed()
        let stale = try box.vault("check")
        #expect(stale.status == 10 && stale.text.contains("DATABASE_URL") && !stale.text.contains("Xk29"))
        try box.put("dev/DATABASE_URL", "postgres://app:a%2Fb%23c@db/app")
        try box.vault("check").succeed()
    }

    @Test func aSecondSetKeepsNothingOfTheFirst() throws {
        try box.addMediaSet()
        try box.shell("vault cp r2/media r2/other; vault set r2/media --field apiToken=telltale").succeed()
        #expect(try box.vault("env", "r2/other", "r2/media").text.contains("telltale"))
        #expect(try !box.vault("env", "r2/media", "r2/other").succeed().text.contains("telltale"))
    }

    @Test func aGeneratedValueSurvivesAURLAndAShell() throws {
        let values = try box.shell(
            "for _ in $(seq 60); do vault generate --length 1; done; vault generate --length 4000"
        ).lines
        #expect(values.allSatisfy { $0.utf8.first?.isASCIIAlphanumeric == true })
        #expect(Set(values[60].utf8.filter { !$0.isASCIIAlphanumeric }) == Set("-._~".utf8))
    }

    @Test func githubWarnsOfASecretWithShortLines() throws {
        try box.put("pretty", "{\n  \"key\": \"telltale\"\n}\n")
        try box.put("compact", "{\"key\":\"telltale\"}")
        try box.write("github.env", "")
        let run = { (name: String) in
            try box.vault("env", name, "--format", "github", with: ["GITHUB_ENV": box.path("github.env")]).succeed()
        }
        #expect(try run("pretty").errors.contains("each line of PRETTY") && run("compact").errors.isEmpty)
    }
}
