import TestSupport
import Testing

@Suite struct AdoptTests {
    static let settings = """
        NODE_ENV=production
        PORT=3000
        DEBUG=false
        LOG_LEVEL=info
        APP_NAME="Corner Shop"
        APP_URL=https://shop.example.com
        CORS_ORIGIN=https://shop.example.com
        DB_HOST=localhost
        DB_PORT=5432
        DB_USER=postgres
        DB_NAME=shop_production
        REDIS_URL=redis://localhost:6379/0
        SMTP_HOST=smtp.example.com
        MAIL_FROM=orders@example.com
        AWS_REGION=us-east-1
        S3_BUCKET=shop-uploads
        JWT_EXPIRES_IN=7d
        TZ=Europe/Lisbon
        SENTRY_DSN=

        """
    static let secrets = """
        DB_PASSWORD=vN4q8Zr2LmX7cT1bWk9d
        TF_VAR_db_password='Hs6$fJ0y#Qe3uPa5GzRw'
        DATABASE_URL=postgres://${DB_USER}:${DB_PASSWORD}@${DB_HOST}:${DB_PORT:-1}/${DB_NAME}

        """
    static let url = "postgres://postgres:vN4q8Zr2LmX7cT1bWk9d@localhost:5432/shop_production"

    let box: Sandbox

    init() throws {
        box = try Sandbox()
        try box.write(".env", Self.settings + Self.secrets)
    }

    private func values(_ environment: String = "dev", in folder: String = ".") throws -> [String: String] {
        try box.shell("cd \(folder); vault env -e \(environment) --format json").json([String: String].self)
    }

    @Test func theAppGetsWhatItHad() throws {
        try box.vault("adopt", ".env").succeed()
        let run = try box.shell("vault run -- printenv PORT APP_NAME TF_VAR_db_password DATABASE_URL SENTRY_DSN")
        #expect(run.text == "3000\nCorner Shop\nHs6$fJ0y#Qe3uPa5GzRw\n\(Self.url)\n\n")
        #expect(try values().count == 22)
        #expect(try box.text(".env") == Self.settings + Self.secrets)
        let project = try box.text("vault.yaml")
        #expect(project.contains("  PORT: 3000\n") && !project.contains("vN4q") && !project.contains("example.com"))
    }

    @Test func auditAndScanReportNoSetting() throws {
        try box.vault("adopt", ".env").succeed()
        try box.write("notes.md", Self.settings)
        #expect(try box.vault("audit").succeed().output.isEmpty)
        #expect(try box.vault("scan", "notes.md", "vault.yaml").succeed().output.isEmpty)
        #expect(try box.vault("scan", ".env").lines.count == 2)
    }

    @Test func norTheSettingsOfSessionsCachesAndMail() throws {
        let settings = """
            APP_DEBUG=true
            FEATURE_SIGNUP=true
            SESSION_DRIVER=database
            SESSION_DOMAIN=null
            SESSION_PATH=/
            CACHE_STORE=database
            REDIS_CLIENT=phpredis
            REDIS_PASSWORD=null
            MAIL_ENCRYPTION=tls
            NEXTAUTH_URL=http://localhost:3000
            COOKIE_SAMESITE=lax
            ALLOWED_HOSTS=*
            DJANGO_SETTINGS_MODULE=config.settings.production

            """
        try box.write(".env", settings)
        try box.vault("adopt", ".env").succeed()
        #expect(try box.vault("audit").succeed().output.isEmpty)
        #expect(try box.vault("scan", ".env", "vault.yaml").succeed().output.isEmpty)
        #expect(try box.text("vault.yaml").contains("  APP_DEBUG: true\n"))
    }

    @Test func aPlainValueFollowsItsSecret() throws {
        try box.vault("adopt", ".env", "--plain", "DATABASE_URL", "--plain", "DB_USER").succeed()
        #expect(try values()["DATABASE_URL"] == Self.url)
        #expect(try box.vault("has", "dev/DATABASE_URL").status == 3)
        try box.put("dev/DB_PASSWORD", "rotated")
        #expect(try values()["DATABASE_URL"] == "postgres://postgres:rotated@localhost:5432/shop_production")
    }

    @Test func twoServicesWithLayeredFilesShareAVault() throws {
        try box.write("api/.env", "PORT=3000\nTOKEN=api-dev\n")
        try box.write("api/.env.production", "TOKEN=api-prod\nONLY=${TOKEN}!\n")
        try box.write("web/.env", "TOKEN=web-dev\n")
        try box.shell("vault init secrets.vault; cd api; vault adopt .env prod=.env prod=.env.production").succeed()
        let clash = try box.shell("cd web; vault adopt .env")
        #expect(clash.status == 6 && clash.errors.contains("dev/TOKEN") && clash.errors.contains("--folder"))
        #expect(try box.list("web") == [".env"])
        try box.shell("cd web; vault adopt .env --folder web").succeed()
        #expect(try values(in: "api") == ["PORT": "3000", "TOKEN": "api-dev"])
        #expect(try values("prod", in: "api") == ["PORT": "3000", "TOKEN": "api-prod", "ONLY": "api-prod!"])
        #expect(try values(in: "web") == ["TOKEN": "web-dev"])
    }

    @Test func aFileCanComeFromAPipe() throws {
        try box.vault("adopt", "prod=-", input: "TOKEN=piped\n").succeed()
        #expect(try box.shell("vault run -- printenv TOKEN").text == "piped\n")
    }

    @Test func aDryRunWritesNothingAndShowsNoSecret() throws {
        let outcome = try box.vault("adopt", ".env", "--dry-run").succeed()
        #expect(outcome.text.contains("dev/DB_PASSWORD") && !(outcome.text + outcome.errors).contains("vN4q"))
        #expect(try box.list() == [".env"])
    }

    @Test func aRefusalWritesNothing() throws {
        try box.write("bad.env", "A=1\nB=$(touch ran)\n")
        let outcome = try box.vault("adopt", ".env", "prod=bad.env")
        #expect(outcome.status == 8 && outcome.errors.contains("bad.env:2"))
        #expect(try box.vault("adopt", ".env", "--plain", "PROT").status == 3)
        #expect(try box.vault("adopt", ".env", "--folder", "a|b").status == 2)
        #expect(try box.list() == [".env", "bad.env"])
    }

    @Test func aProjectFileIsNeverOverwritten() throws {
        try box.write("vault.yaml", "mine")
        #expect(try box.vault("adopt", ".env").status == 6)
        #expect(try box.text("vault.yaml") == "mine" && box.list() == [".env", "vault.yaml"])
    }

    @Test func adoptingAgainChangesNoEntry() throws {
        try box.vault("adopt", ".env").succeed()
        let before = try box.read("secrets.vault")
        try box.shell("rm vault.yaml; vault adopt .env").succeed()
        #expect(try box.read("secrets.vault") == before)
    }

    @Test func aResultThatReadsBackDifferentlyIsNoSuccess() throws {
        try box.shell("vault init secrets.vault; echo hiding | vault add dev/DB_PASSWORD --local").succeed()
        let outcome = try box.vault("adopt", ".env")
        #expect(outcome.status == 1 && outcome.errors.contains("DB_PASSWORD"))
        #expect(try !box.list().contains("vault.yaml"))
    }

    @Test(arguments: ["y", "n"]) func aTerminalIsAskedAboutSettings(answer: String) throws {
        let session = try box.terminal(["vault", "adopt", ".env"])
        try session.answer("[y/N]", with: answer)
        #expect(try session.finish() == 0)
        let project = try box.text("vault.yaml")
        #expect(project.contains("smtp.example.com") == (answer == "y") && !project.contains("vN4q"))
    }
}
