import TestSupport
import Testing
import VaultSystem

/// One service in `api/`, with the vault above it.
struct VariableProject {
    struct Row: Decodable {
        let variable: String
        let source: String
        let reference: String?
        let line: Int?
        let secret: Bool
        let hides: [String]
    }

    static let text = """
        # The API.
        default: dev
        vars:
          PORT: 3000  # inside the container
          PASSWORD: vault://$env/api/PASSWORD
          URL: "db://app:{{ vault://$env/api/PASSWORD }}@db"
        environments:
          dev:
          staging:
            vars:
              HOST: staging.test
          prod:
          preview:
            extends: staging

        """

    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.write("api/vault.yaml", Self.text)
        let values =
            #"{"dev/api/PASSWORD": "pw-dev", "staging/api/PASSWORD": "pw-staging", "prod/api/PASSWORD": "pw-prod"}"#
        try box.vault("import", "-", input: values).succeed()
    }

    @discardableResult
    func run(_ script: String, with: [String: String?] = [:]) throws -> Outcome {
        try box.shell("cd api\n" + script, with: with)
    }

    /// The variable in dev, staging, prod and preview, as `run` passes it. `-` is for none.
    func everywhere(_ name: String) throws -> [String] {
        try run("for e in dev staging prod preview; do vault run -e $e -- printenv \(name) || echo -; done").lines
    }

    func row(_ name: String, in environment: String) throws -> Row {
        try #require(run("vault ls -e \(environment) --json").json([Row].self).first { $0.variable == name })
    }

    func files() throws -> [[UInt8]] { try [box.read("secrets.vault"), box.read("api/vault.yaml")] }
}

@Suite struct VariableTests {
    let project: VariableProject
    var box: Sandbox { project.box }

    init() throws { project = try VariableProject() }

    @Test func aSecretGoesBesideTheOthersAndGetsOneLine() throws {
        try project.run("echo piped | vault set TOKEN -e all; vault set KEY -e dev,prod --generate").succeed()
        #expect(try project.everywhere("TOKEN") == ["piped", "piped", "piped", "piped"])
        #expect(try box.vault("ls", "preview/").text == "" && box.get("prod/api/TOKEN") == "piped")
        #expect(try box.text("api/vault.yaml").contains("container\n  TOKEN: vault://$env/api/TOKEN\n  PASSWORD"))
        let keys = try project.everywhere("KEY")
        #expect(keys[0] != keys[2] && keys[0].count == 32 && keys[1] == "-" && keys[3] == "-")
    }

    @Test func aSettingStaysOneOnlyIfItCouldNotBeASecret() throws {
        try project.run("echo 80 | vault set PORT -e prod; vault set HOST 'a: #b' -e dev --plain").succeed()
        #expect(try project.row("PORT", in: "prod").source == "project" && project.everywhere("HOST")[0] == "a: #b")
        #expect(try project.run("echo hunter2hunter2 | vault set PORT -e dev").succeed().errors.contains("--plain"))
        #expect(try project.row("PORT", in: "dev").secret && !box.text("api/vault.yaml").contains("hunter2"))
        try project.run("vault set PORT 1 -e dev --plain").succeed()
        #expect(
            try project.everywhere("PORT") == ["1", "3000", "80", "3000"]
                && box.vault("has", "dev/api/PORT").status == 3)
    }

    @Test func anEnvironmentFollowsItsBaseUntilItHasItsOwn() throws {
        try project.run("echo new | vault set PASSWORD -e staging").succeed()
        #expect(try project.everywhere("URL")[3] == "db://app:new@db")
        try project.run("echo own | vault set PASSWORD -e preview").succeed()
        #expect(try project.row("PASSWORD", in: "preview").hides == ["staging/api/PASSWORD"])
        try project.run("vault rm PASSWORD -e staging; vault rm HOST -e preview").succeed()
        #expect(try project.everywhere("PASSWORD") == ["pw-dev", "-", "pw-prod", "own"])
        #expect(try project.everywhere("URL")[1] == "db://app:new@db")
        #expect(try project.everywhere("HOST") == ["-", "staging.test", "-", "-"])
    }

    @Test func aBasesSelectorsAndLinesGiveWayToOwnEntries() throws {
        try box.write(
            "api/vault.yaml", "use: [$env/api/]\nenvironments: {staging: {vars: {A: 1}}, preview: {extends: staging}}")
        #expect(try project.run("vault run -e preview -- printenv PASSWORD A").lines == ["pw-staging", "1"])
        let before = try box.text("api/vault.yaml")
        try project.run("echo 2x | vault set A -e preview").succeed()
        #expect(try project.run("vault get A -e preview").text == "2x" && box.text("api/vault.yaml") == before)
    }

    @Test func settingAndRemovingLeavesTheFileAsItWas() throws {
        try project.run("vault set A -e all --generate; vault set B 1 -e prod --plain; vault rm A B -e all").succeed()
        #expect(try box.text("api/vault.yaml") == VariableProject.text && box.vault("ls").lines.count == 3)
    }

    @Test func anEntryThatAnotherProjectReadsStays() throws {
        try box.write("web/vault.yaml", "default: dev\nvars: {KEY: 'vault://dev/api/KEY'}")
        try box.put("dev/api/KEY", "theirs")
        #expect(try project.run("echo mine | vault set KEY -e dev").status == 6)
        try project.run("vault set KEY 'vault://$env/api/KEY' -e dev --reference; vault rm KEY -e dev").succeed()
        #expect(try box.vault("-C", "web", "get", "KEY", "-e", "dev").text == "theirs")
    }

    @Test func anEntryOfSeveralEnvironmentsIsNotChangedForOne() throws {
        try box.put("common/DSN", "shared")
        try project.run("vault set DSN vault://common/DSN -e all --reference; echo own | vault set DSN -e prod")
            .succeed()
        #expect(try project.everywhere("DSN") == ["shared", "shared", "own", "shared"])
        try project.run("vault set DSN vault://prod/api/DSN -e dev --reference").succeed()
        let before = try project.files()
        #expect(try project.run("echo next | vault set DSN -e prod").status == 6 && project.files() == before)
        try project.run("vault set DSN vault://common/DSN -e dev,prod --reference").succeed()
        #expect(try box.vault("has", "prod/api/DSN").status == 3)
    }

    @Test func overridesWinShowAndStayInTheirEnvironmentAndProject() throws {
        try box.write("web/vault.yaml", "default: dev\nvars: {PORT: 8080}")
        let before = try project.files()
        try project.run(#"printf 'PORT=1\nPASSWORD=mine\nNEW=x\n' | vault import - -e dev --local"#).succeed()
        let ran = try project.run("vault run -- printenv PORT URL NEW")
        #expect(ran.lines == ["1", "db://app:mine@db", "x"] && ran.errors.contains("NEW, PASSWORD, PORT"))
        #expect(try project.everywhere("PORT") == ["1", "3000", "3000", "3000"] && project.files() == before)
        let row = try project.row("PORT", in: "dev")
        #expect(row.source == "local" && row.hides == ["vault.yaml:4"])
        #expect(try project.run("vault get PORT -e dev --shared").text == "3000")
        #expect(try project.run("vault env --only settings --format json").status == 6)
        #expect(try project.run("vault set PORT 2 -e dev --plain").errors.contains("--local"))
        #expect(try box.shell("vault -C web run -- printenv PORT").text == "8080\n")
        #expect(
            try box.shell("vault -C web set PORT 5 -e dev --local; vault -C web run -- printenv PORT").text == "5\n")
        try box.shell("echo old-style | vault set dev/api/PASSWORD --local").succeed()
        try project.run("vault rm PORT PASSWORD -e dev --local").succeed()
        #expect(try project.run("vault run -- printenv PORT PASSWORD").lines == ["2", "pw-dev"])
    }

    @Test func promoteTakesSharedValuesAndAsksBeforeItReplacesASecret() throws {
        try project.run("echo mine | vault set PASSWORD -e staging --local").succeed()
        let before = try project.files()
        #expect(try project.run("vault promote staging prod --all --dry-run").lines.count == 3)
        #expect(try project.run("vault promote staging prod PASSWORD HOST").status == 2)
        #expect(try project.run("vault promote staging prod URL --yes").status == 6 && project.files() == before)
        try project.run("vault promote staging prod HOST; vault promote staging prod --all --yes").succeed()
        #expect(try box.get("prod/api/PASSWORD") == "pw-staging" && project.row("HOST", in: "prod").source == "project")
        #expect(try project.run("vault diff -e staging -e prod --shared").succeed().text == "")
    }

    @Test func aProtectedEntryIsOpenedOnlyWhereItsValueIsNeeded() throws {
        let passphrase = ["VAULT_PROTECT_PASSPHRASE": "made-up passphrase"]
        let script = "echo locked | vault set dev/api/ROOT --protect --kdf interactive"
        try project.run(script + "; vault set ROOT 'vault://$env/api/ROOT' -e dev --reference", with: passphrase)
            .succeed()
        #expect(try project.run("vault ls -e all >/dev/null; vault get PASSWORD -e dev").succeed().text == "pw-dev")
        #expect(try project.run("vault get ROOT -e dev").status == 4)
        #expect(
            try project.run("vault promote dev prod ROOT; vault get ROOT -e prod", with: passphrase).text == "locked")
        #expect(try box.vault("get", "prod/api/ROOT").status == 4)
    }

    @Test func importStopsAtAnotherValue() throws {
        try box.write("api/more.env", "PORT=3000\nPASSWORD=other\nDB_HOST=db.internal\n")
        let before = try project.files()
        #expect(try project.run("vault import more.env -e dev").status == 6 && project.files() == before)
        #expect(
            try project.run("vault import more.env -e dev --skip-existing").errors.contains(
                "1 added, 1 unchanged, 1 skipped"))
        try project.run("vault import more.env -e prod --overwrite --plain-settings").succeed()
        #expect(
            try [project.row("DB_HOST", in: "dev").source, project.row("DB_HOST", in: "prod").source] == [
                "vault", "project",
            ])
        #expect(try project.everywhere("PASSWORD") == ["pw-dev", "pw-staging", "other", "pw-staging"])
    }

    @Test func editAppliesTheLinesThatChanged() throws {
        try box.put("dev/api/PASSWORD", "it's \"${odd}\" \\ $x\r\n#")
        let before = try project.files()
        try project.run("EDITOR=true vault edit -e dev").succeed()
        #expect(try project.run("EDITOR='cp /dev/null' vault edit -e dev").status == 8 && project.files() == before)
        try box.write(
            "bin.sh",
            #"{ grep -v '^PORT\|^PASSWORD' "$1"; echo PASSWORD=edited; echo NEW=added; } > ../t; cat ../t > "$1""#)
        try project.run("EDITOR='sh ../bin.sh' vault edit -e prod").succeed()
        #expect(try project.run("vault run -e prod -- printenv URL NEW").lines == ["db://app:edited@db", "added"])
        #expect(try project.everywhere("PORT") == ["3000", "3000", "-", "3000"])
    }

    @Test func anEditThatMeetsAnotherIsKept() throws {
        try box.write("bin.sh", #"echo theirs | vault set PASSWORD -e dev; echo PASSWORD=mine >> "$1""#)
        let key = try #require(box.variables["VAULT_KEY"])
        #expect(try project.run("EDITOR='VAULT_KEY=\(key) sh ../bin.sh' vault edit -e dev").status == 6)
        let kept = try box.vault("ls", "--local").lines
        #expect(try box.get("dev/api/PASSWORD") == "theirs" && box.get(kept[0]).hasSuffix("PASSWORD=mine\n"))
    }

    @Test func listsShowSettingsAndNeverASecret() throws {
        let table = try project.run("vault ls -e all").succeed()
        #expect(
            table.lines.dropFirst().map { $0.split(separator: " ")[1] } == [
                "missing", "different", "same", "different",
            ])
        let all =
            try table.text
            + project.run("vault ls -e staging; vault ls -e all --json; vault diff -e dev -e staging --all").text
        #expect(all.contains("staging.test") && !all.contains("pw-"))
        let rows = try project.run("vault diff -e dev -e staging").lines.map {
            $0.split(separator: " ").joined(separator: " ")
        }
        #expect(rows == ["only-right HOST", "different PASSWORD", "different URL"])
        let row = try project.row("PASSWORD", in: "preview")
        #expect(row.reference == "staging/api/PASSWORD" && row.line == 5 && row.source == "vault")
        #expect(
            try project.run("vault env -e staging --only settings --format dotenv").lines == [
                "HOST=staging.test", "PORT=3000",
            ])
        #expect(
            try project.run("vault env --only secrets --format docker").lines == [
                "PASSWORD=pw-dev", "URL=db://app:pw-dev@db",
            ])
    }

    @Test(arguments: [
        ("get PASWORD -e dev", 3, "'PASSWORD'"), ("get PORT -e stagin", 3, "'staging'"),
        ("rm PROT -e all", 3, "'PORT'"),
        ("set A 1 -e dev,prd --plain", 3, "'prod'"), ("promote dev prod PASWORD", 3, "'PASSWORD'"),
        ("promote dev production PORT", 3, "'prod'"), ("extend stagng x", 3, "'staging'"),
        ("extend dev prod", 6, "already"),
        ("set PROT 1 -e dev --plain --existing", 3, "'PORT'"), ("set A=hunter2 -e dev --generate", 8, "only letters"),
        ("set PATH 1 -e dev --plain", 8, "cannot set"), ("set A vault://x -e dev --plain", 8, "--reference"),
        ("set A vault://x -e dev --reference", 3, "'x'"), ("set A 1 --plain", 2, "-e"), ("get PORT -e all", 2, "one"),
        ("set A -e dev --plain --generate", 2, "together"), ("set A -e dev --note x", 2, "entry"),
        ("diff -e dev", 2, "two"), ("rm PORT -e dev --local", 3, "override"), ("set A -e dev --raw < ../nul", 8, "NUL"),
    ])
    func badInputChangesNothing(command: String, status: Int32, hint: String) throws {
        try box.write("nul", "a\0b")
        let before = try project.files()
        let outcome = try project.run("vault " + command)
        #expect(
            outcome.status == status && outcome.errors.contains(hint) && !outcome.errors.contains("hunter2"),
            "\(outcome.errors)")
        #expect(try project.files() == before && outcome.output.isEmpty)
    }

    @Test func onlyTheFlagTurnsACommandToVariables() throws {
        let unflagged = try project.run("vault get PORT", with: ["VAULT_ENV": "dev"])
        #expect(unflagged.status == 3 && unflagged.errors.contains("-e ENV"))
        #expect(try project.run("vault set PORT --generate").errors.contains("-e ENV"))
        #expect(try box.shell("vault -C api run -- printenv PWD").text.hasSuffix("/api\n"))
        try box.write("api/.env", "A=1\n")
        #expect(try project.run("vault run --env-file .env -- true").errors.contains("-e ENV"))
        #expect(try project.run("vault run -e dev --env-file .env -- printenv A PORT").lines == ["1", "3000"])
    }

    @Test func aMemberWithOneFolderChangesOnlyThatEnvironment() throws {
        let key = try box.vault("member", "add", "ann", "--new-key", "--yes", "--only", "dev/=writer").succeed().lines[
            0]
        let ann = ["VAULT_KEY": key]
        try project.run("vault set KEY -e dev --generate; vault ls -e all", with: ann).succeed()
        let before = try project.files()
        for command in [
            "set KEY -e all --generate", "rm PASSWORD -e all", "ls -e prod", "promote dev prod KEY",
            "get URL -e preview",
        ] {
            #expect(
                try project.run("vault " + command, with: ann).status == 7 && project.files() == before, "\(command)")
        }
        let status = try project.run("vault status", with: ann).text
        #expect(
            ["VAULT_KEY", "ann", "dev/ (writer)", "api/vault.yaml"].allSatisfy(status.contains)
                && !status.contains("locked"))
    }

    @Test func aTerminalAsksOnceForEachEnvironment() throws {
        let terminal = try box.terminal(["vault", "-C", "api", "set", "TOKEN", "-e", "dev,prod"])
        try terminal.answer("TOKEN in dev: ", with: "typed-one")
        try terminal.answer("TOKEN in prod: ", with: "typed-two")
        #expect(try terminal.finish() == 0 && !terminal.screen.contains("typed"))
        #expect(try project.everywhere("TOKEN") == ["typed-one", "-", "typed-two", "-"])
    }

    @Test func writersAtOnceLoseNoLine() throws {
        try project.run("for n in 1 2 3 4 5 6; do echo v$n | vault set V$n -e all & done; wait").succeed()
        #expect(try project.run("vault run -e prod -- printenv V1 V2 V3 V4 V5 V6").lines == (1...6).map { "v\($0)" })
    }

    /// The edit stores an entry, changes `vault.yaml` and removes an entry. Each of the three ends in a rename.
    @Test(.enabled(if: Project.isLinux), arguments: ["signal=KILL", "error=ENOSPC"], 1...3)
    func aStopBetweenTheFilesLosesNothing(fault: String, rename: Int) throws {
        try project.run("echo old-value | vault set OLD -e dev").succeed()
        try box.write("bin.sh", #"{ grep -v ^OLD "$1"; echo NEW=new-value; } > ../t; cat ../t > "$1""#)
        let edit = "vault edit -e dev"
        let editor = ["EDITOR": "sh ../bin.sh"]
        let stopped = try project.run(
            "strace -o ../trace -e 'inject=/^rename:\(fault):when=\(rename)' " + edit, with: editor)
        #expect(stopped.status != 0)
        #expect(try project.everywhere("PASSWORD") == ["pw-dev", "pw-staging", "pw-prod", "pw-staging"])
        #expect(try box.get("dev/api/OLD") == "old-value")
        #expect(try rename == 1 || box.get("dev/api/NEW") == "new-value")
        try project.run(edit, with: editor).succeed()
        #expect(try project.run("vault run -- sh -c 'echo $NEW ${OLD-gone}'").text == "new-value gone\n")
    }
}
