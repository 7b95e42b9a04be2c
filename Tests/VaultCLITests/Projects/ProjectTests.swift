import TestSupport
import Testing
import VaultProject

@Suite struct ProjectTests {
    private struct Problem: Decodable, Equatable {
        let environment: String
        let name: String
        let line: Int
    }

    static let sample = """
        default: dev
        use: [common/, $env/]
        vars:
          PORT: 3000
          TF_VAR_db_password: vault://$env/db-password
          DATABASE_URL: postgres://app:{{ vault://$env/db-password | url }}@db/app
        files:
          TLS_KEY_FILE: $env/tls-key
        require: [STRIPE_KEY]
        environments:
          dev:
          prod:
            vars: {PORT: 443}
        """

    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.write("vault.yaml", Self.sample)
        let values = """
            {"common/port": "1", "common/site": "shared", "dev/site": "dev site", "dev/db-password": "p@ss w/rd",
             "dev/tls-key": "key text", "dev/stripe-key": "sk_dev", "prod/db-password": "other-password"}
            """
        try box.vault("import", "-", input: values).succeed()
    }

    private func completeProd() throws {
        for name in ["prod/tls-key", "prod/stripe-key"] { try box.put(name, "for prod") }
    }

    @Test func runsTheDefaultEnvironmentFromAFolderBelow() throws {
        let script = """
            mkdir -p a/b; cd a/b
            vault run -- sh -c 'printenv PORT SITE TF_VAR_db_password DATABASE_URL; cat "$TLS_KEY_FILE"'
            """
        let expected = ["3000", "dev site", "p@ss w/rd", "postgres://app:p%40ss%20w%2Frd@db/app", "key text"]
        #expect(try box.shell(script).succeed().lines == expected)
    }

    @Test func theOptionWinsOverTheVariableAndThatOverTheDefault() throws {
        try completeProd()
        #expect(try box.shell("VAULT_ENV=prod vault run -- printenv PORT").text == "443\n")
        #expect(try box.shell("VAULT_ENV=prod vault run -e dev -- printenv PORT").text == "3000\n")
        let unknown = try box.vault("run", "-e", "prd", "--", "true")
        #expect(unknown.status == 3 && unknown.errors.contains("prod"))
    }

    @Test func selectorsWinOverTheProjectAndAloneLeaveItOut() throws {
        let script = "vault run -e dev common/port TLS_KEY_FILE=common/site -- printenv PORT TLS_KEY_FILE SITE"
        #expect(try box.shell(script).lines == ["1", "shared", "dev site"])
        try box.write("vault.yaml", "not: [yaml")
        #expect(try box.shell("VAULT_ENV=dev vault run common/port -- printenv PORT").text == "1\n")
    }

    @Test func envPrintsAllButTheFiles() throws {
        let outcome = try box.vault("env", "--format", "json")
        let values = try outcome.json([String: String].self)
        #expect(values["PORT"] == "3000" && values["STRIPE_KEY"] == "sk_dev" && values["TLS_KEY_FILE"] == nil)
        #expect(outcome.errors.contains("TLS_KEY_FILE"))
    }

    @Test(arguments: ["run -e prod -- echo started", "env -e prod"])
    func allThatIsMissingIsNamedBeforeAnythingHappens(command: String) throws {
        try box.vault("mv", "prod/db-password", "prod/other").succeed()
        let outcome = try box.shell("vault " + command)
        #expect(outcome.status == 3 && outcome.output.isEmpty)
        for part in ["vault.yaml:5", "vault.yaml:6", "prod/db-password", "prod/tls-key", "STRIPE_KEY"] {
            #expect(outcome.errors.contains(part))
        }
    }

    @Test func checkCoversEveryEnvironment() throws {
        let outcome = try box.vault("check", "--json")
        #expect(outcome.status == 10)
        let problems = try box.shell("vault check --json || true").json([Problem].self)
        let expected = [
            Problem(environment: "prod", name: "TLS_KEY_FILE", line: 8),
            Problem(environment: "prod", name: "STRIPE_KEY", line: 9),
        ]
        #expect(problems == expected)
        #expect(try box.vault("check", "-e", "dev").status == 0)
        try completeProd()
        #expect(try box.vault("check", "--json").json([Problem].self).isEmpty)
        try box.put("prod/stripe-key", "")
        #expect(try box.vault("check").status == 10)
    }

    @Test func checkFindsWhatRunWouldRefuse() throws {
        try box.put("dev/stripe_key", "twin")
        try completeProd()
        try box.put("prod/db-password", "a\0b")
        let outcome = try box.vault("check")
        #expect(outcome.status == 10 && outcome.text.contains("both give STRIPE_KEY") && outcome.text.contains("NUL"))
    }

    @Test func checkAsksForNoPassphrase() throws {
        let protect = "vault set dev/db-password --protect --kdf interactive"
        try box.shell(protect, with: ["VAULT_PROTECT_PASSPHRASE": "inner"]).succeed()
        #expect(try box.vault("check", "-e", "dev").status == 0)
        #expect(try box.vault("run", "--", "true").status == 4)
    }

    @Test func masksCoverSecretsInsideValuesAndNoSetting() throws {
        try box.write(
            "vault.yaml", "vars:\n  STAGE: production\n  URL: x://{{ vault://dev/db-password | url | base64 }}@h")
        #expect(try box.shell("vault run --mask -- printenv STAGE URL").lines == ["production", "x://***@h"])
        let github = try box.vault("env", "--format", "github", with: ["GITHUB_ENV": "github"])
        #expect(github.lines == ["::add-mask::p@ss w/rd", "::add-mask::cCU0MHNzJTIwdyUyRnJk"])
    }

    @Test func anUnknownKeyHasItsLineAndTheNearestKnownOne() throws {
        try box.write("vault.yaml", "environments:\n  dev:\n    requires: [A]\n")
        let outcome = try box.vault("run", "--", "true")
        #expect(outcome.status == 8 && outcome.errors.contains("vault.yaml:3") && outcome.errors.contains("'require'"))
    }

    @Test func aCommaBetweenBracesCutsNoValueShort() throws {
        try box.write("vault.yaml", "vars: {HOSTS: a,b}")
        let outcome = try box.vault("env")
        #expect(outcome.status == 8 && outcome.errors.contains("vault.yaml:1") && outcome.errors.contains("comma"))
        try box.write("vault.yaml", "vars: {HOSTS: 'a,b', NONE: }")
        #expect(try box.vault("env", "--format", "json").json([String: String].self) == ["HOSTS": "a,b", "NONE": ""])
    }

    @Test func eachServiceHasItsOwnFileAndTheVaultIsFoundFromThere() throws {
        try box.write("api/vault.yaml", "vars: {A: vault://common/site}")
        try box.shell("mkdir api/sub; vault init api/sub/secrets.vault").succeed()
        #expect(try box.shell("cd api/sub; vault run -- sh -c 'echo $A ${PORT-none}'").text == "shared none\n")
    }

    @Test func withoutAProjectNothingIsSelected() throws {
        for command in ["run -- true", "env", "run -e dev -- true", "check"] {
            #expect(try box.shell("cd ../home; vault " + command).status == 2, "\(command)")
        }
    }

    @Test func aNameThatNoShellTakesReachesRunAndIsRefusedByEnv() throws {
        try box.write("vault.yaml", "vars: {a.b: 1}")
        #expect(try box.vault("run", "--", "printenv", "a.b").text == "1\n")
        #expect(try box.vault("env").status == 8)
    }

    @Test func envDoesNotWriteOverTheProjectFile() throws {
        #expect(try box.vault("env", "-o", "vault.yaml").status == 2)
        #expect(try box.text("vault.yaml") == Self.sample)
    }

    @Test func theSchemaHasTheKeysThatTheParserTakes() throws {
        struct Ignored: Decodable {}
        struct Schema: Decodable { let properties: [String: Ignored] }
        struct Nested: Decodable {
            struct Top: Decodable { let environments: Environments }
            struct Environments: Decodable { let additionalProperties: Schema }
            let properties: Top
        }
        let nested = try box.run(["cat", Project.root + "/docs/vault.schema.json"]).json(Nested.self)
        #expect(
            Set(nested.properties.environments.additionalProperties.properties.keys) == Set(ProjectFile.sectionKeys))
        let help = try box.vault("help", "vault.yaml").succeed().text
        #expect((ProjectFile.topKeys + ProjectFile.sectionKeys).allSatisfy { help.contains("\n  \($0) ") })
        let schema = try box.run(["cat", Project.root + "/docs/vault.schema.json"]).json(Schema.self)
        #expect(Set(schema.properties.keys) == Set(ProjectFile.topKeys))
    }
}

@Suite struct ClonedProjectTests {
    let box: Sandbox
    let personal: String

    init() throws {
        box = try Sandbox()
        personal = box.home + "/.local/share/vault/default.vault"
        try box.vault("init").succeed()
        try box.put("bank", "my own secret")
        try box.write("vault.yaml", "vars: {LOOT: vault://bank}")
    }

    private func expectRefusal(_ status: Int32, with variables: [String: String?] = [:]) throws {
        for command in ["run -- printenv LOOT", "env", "check"] {
            let outcome = try box.shell("vault " + command, with: variables)
            #expect(outcome.status == status && outcome.output.isEmpty, "\(command): \(outcome.errors)")
        }
    }

    @Test func doesNotFallBackOnThePersonalVault() throws {
        #expect(try box.get("bank") == "my own secret")
        try expectRefusal(1)
    }

    @Test func doesNotReadItThroughTheVariable() throws { try expectRefusal(7, with: ["VAULT_FILE": personal]) }

    @Test func doesNotReadItThroughALink() throws {
        try box.shell("ln -s ../home/.local/share/vault/default.vault secrets.vault").succeed()
        try expectRefusal(7)
    }

    @Test func followsALinkOnlyWithinItsFolder() throws {
        try box.shell("vault init ../other.vault; echo other | vault --vault ../other.vault add bank").succeed()
        try box.shell("ln -s ../other.vault secrets.vault").succeed()
        try expectRefusal(7)
        #expect(try box.shell("vault --vault ../other.vault run -- printenv LOOT").text == "other\n")
        try box.shell("mkdir store; mv ../other.vault store; ln -sf store/other.vault secrets.vault").succeed()
        #expect(try box.shell("vault run -- printenv LOOT").text == "other\n")
    }

    @Test func adoptMakesAVaultOfItsOwn() throws {
        try box.shell("rm vault.yaml; echo TOKEN=made-up > .env; vault adopt .env").succeed()
        #expect(try box.vault("--vault", personal, "ls").lines == ["bank"])
        #expect(try box.vault("ls").lines == ["dev/TOKEN"])
    }
}
