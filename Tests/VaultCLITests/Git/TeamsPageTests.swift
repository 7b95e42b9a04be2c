import TestSupport
import Testing

/// The examples of docs/teams.md, read from the page and run as written. Ana owns the vault, and Ben has joined.
@Suite struct TeamsPageTests {
    private static let testedTasks = [
        "Start", "Join", "Give CI a key", "Give only some folders", "Review a pull request", "Someone leaves",
        "A laptop is lost", "Recovery", "Roll back a deploy",
    ]

    let ana: Sandbox
    let ben: Sandbox
    private let page: ManualPage

    init() throws {
        ana = try Self.machine()
        ben = try Self.machine()
        page = try ManualPage("teams.md")
        try ana.shell("git init -q --bare -b main ../origin; git init -qb main; git remote add origin ../origin")
            .succeed()
        try run("Start", on: ana).succeed()
        try ana.shell("edit prod/db one; git push -qu origin main").succeed()
        try ben.shell("git clone -q '\(ana.root)/origin' .").succeed()
        ana.variables["PUBLIC_KEY"] = try run("Join", 0, on: ben).succeed().text.trimmed
        ben.variables["PIN"] = try run("Join", 1, on: ana).succeed().lines[0]
        try run("Join", 2, on: ben).succeed()
    }

    private static func machine() throws -> Sandbox {
        let box = try Sandbox()
        box.variables["VAULT_KEY"] = nil
        try box.addGitShortcuts()
        // Stands in for GitHub's client: it keeps a secret or a comment beside the working folder.
        try box.write("../bin/gh", "#!/bin/sh -e\ncat ${5:+\"$5\"} >\"../$1\"\n")
        try box.shell("chmod +x ../bin/gh").succeed()
        return box
    }

    private func run(_ task: String, _ index: Int = 0, on box: Sandbox) throws -> Outcome {
        try box.shell(page.block(task, index))
    }

    /// A fresh machine with CI's key and a clone.
    private func runner() throws -> Sandbox {
        // With no terminal, `member add` would not let CI into earlier values.
        try ana.vault("forget", "--yes").succeed()
        try run("Give CI a key", on: ana).succeed()
        let runner = try Self.machine()
        runner.variables["VAULT_KEY"] = try ana.text("../secret")
        try runner.shell("git clone -q '\(ana.root)/origin' .").succeed()
        return runner
    }

    @Test func everyTaskIsTestedAndANewcomerReads() throws {
        #expect(page.blocks.keys.sorted() == Self.testedTasks.sorted())
        #expect(try ben.get("prod/db") == "one")
    }

    @Test func foldersAreGivenAndTakenAndASecondVaultIsJoined() throws {
        let (task, cleo) = ("Give only some folders", try Sandbox())
        try ana.shell("edit dev/db two; edit staging/db three").succeed()
        ana.variables["CLEO"] = try cleo.vault("pubkey").lines[0]
        let given = try run(task, on: ana).succeed()
        #expect(given.errors.contains("  staging/db") && given.text.contains(/deploy +reader/))
        #expect(try ana.vault("ls", with: ["VAULT_KEY": ana.text("../secret")]).lines == ["prod/db"])

        try ana.shell("vault init prod.vault --key; echo joined | vault --vault prod.vault add token").succeed()
        try run(task, 1, on: ana).succeed()
        try ana.send(to: cleo)
        cleo.variables["VAULT_ID"] = try ana.info().id
        #expect(try ana.get("prod/token") == "joined" && cleo.vault("ls").lines == ["dev/db"])
    }

    @Test func aPullRequestIsReviewedAndMerged() throws {
        let task = "Review a pull request"
        let runner = try runner()
        try ben.shell("git pull -q; git switch -qc topic; edit prod/new hidden; git push -qu origin topic").succeed()
        #expect(try run(task, 0, on: ben).succeed().text.contains("prod/new"))

        let workflow = try page.block(task, 1).replacing("${{ github.event.number }}", with: "1")
        let steps = workflow.split(separator: "\n").compactMap { $0.firstMatch(of: /- run: (.*)/)?.1 }
        runner.variables.merge(["GITHUB_BASE_REF": "main", "RUNNER_TEMP": runner.root]) { $1 }
        let job = "git fetch -q; git checkout -q origin/topic\n" + steps.joined(separator: "\n")
        try runner.shell(job).succeed()
        #expect(try runner.text("../pr").contains("**added** `prod/new`") && !runner.text("../pr").contains("hidden"))

        // The runner has no driver, as a host has none.
        let button = "git fetch -q; git reset -q --hard; git checkout -q origin/main; git merge --no-ff origin/topic"
        try ana.shell("edit other 1; git push -q").succeed()
        #expect(try runner.shell(button).status == 1)
        try ben.shell("git fetch && git merge origin/main && git push").succeed()
        try runner.shell(button).succeed()
        #expect(try runner.vault("ls").lines == ["other", "prod/db", "prod/new"])

        try ana.shell("edit dropped 1; git push -q").succeed()
        try ben.shell("git fetch -q; git merge -s ours origin/main; git push -q").succeed()
        #expect(try runner.shell(job).status == 10)
    }

    @Test func aLeaverIsShutOut() throws {
        // Nobody is here to answer `rotate`.
        try ana.shell(page.block("Someone leaves").replacing("--exposed", with: "--exposed --generate --yes")).succeed()
        #expect(try ben.shell("git pull -q; vault ls").status == 4 && ana.get("prod/db") != "one")
    }

    @Test func aLostKeyIsReplaced() throws {
        let laptop = try Self.machine()
        ana.variables["PUBLIC_KEY"] = try run("Join", 0, on: laptop).succeed().text.trimmed
        try run("A laptop is lost", on: ana).succeed()
        try laptop.shell("git clone -q '\(ana.root)/origin' .; vault trust \(ana.info().pin)").succeed()
        #expect(try ben.shell("git pull -q; vault ls").status == 4 && laptop.get("prod/db") == "one")
    }

    @Test func bothWaysOfRecoveryOpenTheVault() throws {
        ana.variables.merge(["USB": ana.root, "VAULT_NEW_PASSPHRASE": "made-up words for recovery"]) { $1 }
        try run("Recovery", on: ana).succeed()
        try ana.shell("rm ~/.config/vault/key").succeed()
        for way in [["VAULT_PASSPHRASE": "made-up words for recovery"], ["VAULT_KEY_FILE": ana.root + "/vault.key"]] {
            #expect(try ana.vault("get", "prod/db", with: way).text == "one")
        }
    }

    @Test func oldCodeIsDeployedWithTodaysVault() throws {
        try ana.write("deploy.sh", "#!/bin/sh\necho \"old code, $DB\"\n")
        try ana.write("vault.yaml", "environments: {prod: {use: [prod/]}}")
        try ana.shell("chmod +x deploy.sh; git add .; save").succeed()
        let old = try ana.shell("git rev-parse HEAD").succeed().text.trimmed
        try ana.shell("echo 'exit 1' >deploy.sh; vault member rm ben; edit prod/db two; vault forget --yes").succeed()
        let runner = try runner()
        runner.variables["OLD_COMMIT"] = old
        #expect(try runner.shell("git checkout -q \(old); vault ls").status != 0)
        #expect(try run("Roll back a deploy", on: runner).succeed().text == "old code, two\n")
    }
}
