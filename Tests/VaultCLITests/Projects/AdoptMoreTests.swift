import TestSupport
import Testing

/// `adopt` in a project that exists, and with `--plain-settings`.
@Suite struct AdoptMoreTests {
    private static let project = """
        # The shop.
        default: dev
        use: [common/]
        vars:
          PORT: 3000  # behind the proxy
          DEBUG: true
          DB_HOST: db.internal
          DB_PASSWORD: vault://$env/api/db-password
          DATABASE_URL: "pg://app:{{ vault://$env/api/db-password | url }}@db/app"
          ONLY_DEV: vault://$env/api/ONLY_DEV
        environments:
          dev:

        """
    private static let staging = [
        "PORT": "3000", "DB_HOST": "db.staging", "DB_PASSWORD": "made-up-two",
        "DATABASE_URL": "pg://app:made-up-two@db/app",
        "MAIL_KEY": "made-up-shared", "NEW_TOKEN": "made-up-new", "LOG_LEVEL": "warn",
    ]

    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.write("vault.yaml", Self.project)
        try box.put("dev/api/db-password", "made-up-one")
        try box.put("dev/api/ONLY_DEV", "made-up-dev")
        try box.put("common/MAIL_KEY", "made-up-shared")
        try box.write("s.env", Self.staging.map { "\($0)=\($1)\n" }.sorted().joined())
    }

    private func values(_ environment: String) throws -> [String: String] {
        try box.vault("env", "-e", environment, "--format", "json").json([String: String].self)
    }

    @Test func anEnvironmentIsAddedLikeTheOthers() throws {
        let dev = try values("dev")
        let outcome = try box.vault("adopt", "staging=s.env").succeed()
        #expect(try values("staging") == Self.staging && values("dev") == dev)
        #expect(outcome.errors.contains("goes without DEBUG, ONLY_DEV") && outcome.errors.contains("run -e staging"))
        let names = ["DB_HOST", "NEW_TOKEN", "db-password"].map { "staging/api/" + $0 }
        #expect(try box.vault("ls", "staging/").lines == names)
        let text = try box.text("vault.yaml")
        #expect(text.hasPrefix(Self.project) && !text.contains("made-up") && !text.contains("db.staging"))
        let check = try box.vault("check", "--strict")
        #expect(check.status == 10 && (check.text + check.errors).contains("ONLY_DEV"))
    }

    @Test func settingsGoInTheClearOnlyWhenAsked() throws {
        #expect(try box.vault("adopt", "staging=s.env", "--plain-settings").succeed().errors.contains("DB_HOST"))
        #expect(try box.text("vault.yaml").contains("DB_HOST: db.staging") && values("staging") == Self.staging)
        #expect(try !box.text("vault.yaml").contains("made-up") && box.vault("has", "staging/api/DB_HOST").status == 3)
    }

    @Test func soTheyDoInANewProject() throws {
        try box.write("web/.env", AdoptTests.settings + AdoptTests.secrets)
        try box.shell("cd web; vault adopt .env --folder web --plain-settings").succeed()
        let sealed = ["DATABASE_URL", "DB_PASSWORD", "TF_VAR_db_password"].map { "dev/web/" + $0 }
        #expect(try box.vault("ls", "dev/web/").lines == sealed)
    }

    @Test(arguments: [("dev=s.env", 6), ("s.env", 6), ("prod=s.env", 6), ("staging=s.env --dry-run", 0)])
    func aRefusalOrADryRunChangesNothing(operands: String, status: Int) throws {
        try box.put("prod/api/db-password", "made-up-other")
        let before = try box.read("secrets.vault")
        #expect(try Int(box.shell("vault adopt " + operands).status) == status)
        #expect(try box.read("secrets.vault") == before && box.text("vault.yaml") == Self.project)
    }

    @Test func aRunThatWasCutShortIsFinishedByTheNext() throws {
        try box.vault("adopt", "staging=s.env").succeed()
        let vault = try box.read("secrets.vault")
        try box.write("vault.yaml", Self.project)
        try box.vault("adopt", "staging=s.env").succeed()
        #expect(try values("staging") == Self.staging && box.read("secrets.vault") == vault)
    }
}
