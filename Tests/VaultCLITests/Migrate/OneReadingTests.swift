import TestSupport
import Testing

/// `import`, `adopt`, `run` and `env` read a `.env` file alike.
struct OneReadingTests {
    /// Each prints the value of A.
    private static let routes = [
        "vault import a.env $DIALECT && printf '%s\\n' \"$(vault get A)\"",
        "vault adopt a.env $DIALECT && vault run -- printenv A",
        "vault run --env-file a.env $DIALECT -- printenv A",
        #"vault env --env-file a.env $DIALECT > out.sh && . ./out.sh && printf '%s\n' "$A""#,
    ]

    @Test(arguments: routes) func aReferenceIsFilledIn(route: String) throws {
        let box = try Sandbox.withVault()
        try box.write("a.env", "PG_PASS=made-up-otter-5\nA=postgres://shop:${PG_PASS}@db/shop\n")
        #expect(try box.shell("DIALECT=; " + route).succeed().text == "postgres://shop:made-up-otter-5@db/shop\n")
    }

    @Test(arguments: routes) func aLineInDoubtIsRefusedWithoutItsValue(route: String) throws {
        let box = try Sandbox.withVault()
        try box.write("a.env", "B=1\nA=pa$word123\n")
        let refusal = try box.shell("DIALECT=; " + route)
        #expect(refusal.status == 8 && refusal.errors.contains("--dialect") && !refusal.errors.contains("word123"))
        #expect(refusal.errors.contains("a.env: line 2") || refusal.errors.contains("a.env:2"))
        let settled = try box.shell("DIALECT=--dialect=literal; " + route)
        #expect(try settled.succeed().text == "pa$word123\n")
    }

    @Test func aReferenceToASecretIsFilledWithTheSecret() throws {
        let box = try Sandbox.withVault()
        try box.put("db", "made-up-otter-5")
        try box.write("a.env", "PASS=vault://db\n")
        try box.write("b.env", "URL=pg://shop:${PASS}@db\n")
        let command = "vault run --env-file a.env --env-file b.env"
        #expect(try box.shell(command + " -- printenv URL").text == "pg://shop:made-up-otter-5@db\n")
        #expect(try box.shell(command + " --mask -- printenv URL").text == "pg://shop:***@db\n")
    }

    @Test func adoptSaysWhenAShellCannotSetAName() throws {
        let box = try Sandbox()
        try box.write(".env", "UID=1000\nAPI_TOKEN=made-up-lynx-3\n")
        #expect(try box.vault("adopt", ".env").succeed().errors.contains("a shell cannot set UID"))
        let refusal = try box.vault("env")
        #expect(refusal.status == 8 && refusal.errors.contains("vault.yaml"))
    }
}
