import TestSupport
import Testing

/// A member who may write under `dev/`, read under `staging/`, and nothing else.
@Suite struct ProjectAccessTests {
    let box: Sandbox
    let member: [String: String?]

    init() throws {
        box = try Sandbox.withVault()
        let values = #"{"dev/token": "for dev", "staging/token": "for staging", "prod/token": "for prod"}"#
        try box.vault("import", "-", input: values).succeed()
        try box.write("vault.yaml", "use: [$env/]\nrequire: [TOKEN]\nenvironments: {dev: , prod: , absent: }\n")
        try box.write("app/.env", "PORT=3000\nAPI_KEY=made-up-key\n")
        let grants = ["--only", "dev/=writer", "--only", "staging/=reader"]
        let key = try box.run(["vault", "member", "add", "ann", "--new-key", "--yes"] + grants).succeed().lines[0]
        member = ["VAULT_KEY": key]
    }

    @Test func runsAndChecksTheirOwnEnvironment() throws {
        #expect(try box.shell("vault run -e dev -- printenv TOKEN", with: member).succeed().text == "for dev\n")
        #expect(try box.vault("check", with: member).succeed().errors.contains("Skipped prod"))
        try box.put("dev/token", "")
        #expect(try box.vault("check", with: member).status == 10)
    }

    @Test func writesInsideTheirFolder() throws {
        let script = """
            echo B=1 | vault import - --prefix dev/
            vault tag x dev/
            cd app; vault adopt .env; vault run -- printenv API_KEY
            """
        #expect(try box.shell(script, with: member).succeed().text == "made-up-key\n")
        #expect(try box.vault("ls", "--tag", "x").lines == ["dev/B", "dev/token"])
        #expect(try box.vault("diff", "dev/", "staging/", with: member).succeed().text.contains("different"))
    }

    @Test(arguments: [
        "vault run -e prod -- echo started", "vault run -e absent -- echo started", "vault env -e prod",
        "vault check -e prod", "vault diff dev/ prod/", "vault diff absent/ dev/", "vault tag x dev/ prod/",
        "vault tag x dev/ staging/", "vault tag x prod/absent", "vault import app/.env",
        "vault import app/.env --prefix prod/ --dry-run", "vault import app/.env --prefix staging/",
        #"echo '{"dev/a": "1", "prod/token": "2"}' | vault import - --skip-existing"#,
        "cd app; vault adopt .env prod=.env", "cd app; vault adopt staging=.env",
        "cd app; vault adopt prod=.env --dry-run",
    ])
    func isRefusedElsewhereWithNothingWritten(script: String) throws {
        let before = try box.read("secrets.vault")
        let outcome = try box.shell(script, with: member)
        #expect(outcome.status == 7 && outcome.output.isEmpty, "\(outcome.errors)")
        #expect(try box.read("secrets.vault") == before && box.list("app") == [".env"])
    }
}
