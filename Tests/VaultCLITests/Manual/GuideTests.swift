import TestSupport
import Testing

/// The examples of the manual that need no other machine, run as written. Scripts stand in for other people's programs.
@Suite struct GuideTests {
    let box: Sandbox

    init() throws { box = try Readme.newMachine() }

    @Test func gettingStarted() throws {
        let page = try ManualPage("getting-started.md")
        #expect(try page.run("Store and read secrets", on: box).text.contains("github/token"))
        try page.run("Undo a change", on: box)
        #expect(try box.get("github/token") == "made-up-token")
        let shared = try box.get("db/password")
        try page.run("Keep an entry to yourself", on: box)
        #expect(try box.get("db/password") == shared)

        try box.vault("set", "github/token", "--generate").succeed()
        try page.run("Find weak and leaked secrets", on: box)
        try box.installScript("hook", page.block("Find weak and leaked secrets", 1))
        try box.write("leak.txt", shared)
        try box.shell("git init -q; mkdir -p .git/hooks; cp ../bin/hook .git/hooks/pre-commit").succeed()
        #expect(try box.shell("git add leak.txt; git commit -qm leak").status == 1)
    }

    @Test func aProjectStartsFromEnvFiles() throws {
        let url = "DATABASE_URL=postgres://app:${DB_PASSWORD}@db/app\n"
        try box.write("api/.env", "PORT=3000\nDB_PASSWORD=made-up-for-dev\n" + url)
        try box.write("api/.env.production", "DB_PASSWORD=made-up-for-prod\n" + url)
        try box.write("web/.env", "TOKEN=made-up-token\n")
        try box.installScript("npm", "echo $PORT $DATABASE_URL")
        let started = try ManualPage("projects.md").run("Start from `.env` files", on: box)
        #expect(started.lines.last == "3000 postgres://app:made-up-for-prod@db/app")

        let page = try ManualPage("projects.md")
        try box.write("api/.env.local", "MINE=1\n")
        try box.shell("cd api\n" + page.block("Change variables") + page.block("Override a variable for yourself"))
            .succeed()
        #expect(try box.shell("vault -C api run -- printenv LOG_LEVEL MINE PORT").lines == ["debug", "1", "3000"])
    }

    @Test func scripts() throws {
        let page = try ManualPage("scripts.md")
        try box.vault("init", "secrets.vault", "--key").succeed()
        try box.put("prod/db-url", "made-up-url")
        try box.put("prod/db", "a\"b/c")
        try box.put("deploy/ssh", "made-up-key\n")
        try box.write("vault.yaml", "environments: {prod: {use: [prod/]}}")
        try box.write(".env", "DB_URL=vault://prod/db-url\n")
        try box.installScript("npm", "echo $DB_URL")
        try box.installScript("ssh", #"cat "$2""#)
        try box.shell("cp ../bin/npm server").succeed()
        let printed = try page.run("Run a command with secrets", on: box).lines
        #expect(printed == ["made-up-url", "made-up-url", "made-up-url", "made-up-key"])

        try page.run("Print variables", on: box)
        #expect(try box.text(".env").contains("made-up-url"))
        let filled = try box.vault("inject", input: page.block("Fill in a template")).succeed().lines
        #expect(filled == [#"password: "a\"b/c""#, "url: postgres://app:a%22b%2Fc@db/app"])
    }

    @Test func movingInAndOut() throws {
        let page = try ManualPage("migrating.md")
        try box.vault("init", "secrets.vault", "--key").succeed()
        try box.write("passwords.csv", "name,username,password\nmail,ana,made-up-password\n")
        try page.run("# Moving in and out", on: box)
        try page.run("Export", on: box)
        #expect(try box.get("mail") == "made-up-password" && box.text("backup.json").contains("made-up-password"))
    }
}
