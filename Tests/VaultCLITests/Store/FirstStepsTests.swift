import TestSupport
import Testing
import VaultSystem

@Suite struct FirstStepsTests {
    let box: Sandbox
    private var defaultVault: String { box.home + "/.local/share/vault/default.vault" }

    init() throws { box = try Sandbox() }

    @Test func theNameAloneShowsTheOverview() throws {
        let outcome = try box.vault()
        #expect(try outcome.status == 2 && outcome.output.isEmpty && outcome.errors == box.vault("help").text)
    }

    @Test func longNamesWorkForLsAndRm() throws {
        let script = """
            vault init; for name in a b c; do echo v | vault add $name; done; vault member add ci --new-key > key
            vault remove a; vault delete b; vault member remove ci > rotate; vault list; vault member list | grep -c ci
            """
        #expect(try box.shell(script).lines == ["c", "0"])
        #expect(try box.vault("help", "delete").text == box.vault("help", "rm").text)
        #expect(try box.completions(of: "vault remove ").contains("c"))
    }

    @Test(arguments: [
        ("--force", " --force"), ("--dry-run=x", " --dry-run"), ("-x", " -x"), ("-lz", " -z"), ("--Tr0ub4dor", ""),
        ("-secret", ""), ("--correct-horse-battery-staple", ""), ("--qwhdkzpeoritnvma", ""),
    ])
    func anUnknownOptionIsNamedIfItLooksLikeOne(word: String, shown: String) throws {
        let outcome = try box.vault("ls", word)
        #expect(outcome.status == 2 && outcome.errors.hasPrefix("vault: unknown option\(shown)\n"))
    }

    @Test func aNewNameWithAnEqualsSignEarnsAWarning() throws {
        try box.vault("init").succeed()
        for command in ["add A=hunter2", "set B=hunter2", "cp A=hunter2 C=hunter2", "mv C=hunter2 D=hunter2"] {
            let errors = try box.shell("echo v | vault " + command).succeed().errors
            #expect(errors.contains("has = in it") && !errors.contains("hunter2"), "\(command)")
        }
        try box.installScript("editor", #"echo v > "$1""#)
        #expect(try box.vault("edit", "E=hunter2", with: ["EDITOR": "editor"]).succeed().errors.contains("has = in it"))
        #expect(try box.shell("echo w | vault set A=hunter2; vault mv A=hunter2 a").succeed().errors == "")
    }

    @Test func addOffersAVaultAndAsksForItsPassphraseOnlyToSetIt() throws {
        box.variables["VAULT_KEY"] = nil
        let session = try box.terminal(["vault", "add", "token"])
        try session.answer("Make one at \(defaultVault)? [Y/n] ", with: "")
        try session.answer("New passphrase: ", with: "made-up")
        try session.answer("Repeat the passphrase: ", with: "made-up")
        try session.answer("Value of 'token': ", with: "hunter2")
        #expect(try session.finish() == 0)
        #expect(try box.vault("get", "token", with: ["VAULT_PASSPHRASE": "made-up"]).text == "hunter2")
    }

    @Test func noVaultIsMadeUnaskedOrWhereOneWentMissing() throws {
        #expect(try box.vault("add", "token", input: "v").status == 1)
        #expect(try box.terminal(["vault", "add", "token", "--no-input"]).finish() == 1)
        let declined = try box.terminal(["vault", "add", "token"])
        try declined.answer("[Y/n] ", with: "n")
        #expect(try declined.finish() == 1 && !Path.exists(defaultVault))
        try box.shell("vault init; rm \(defaultVault)").succeed()
        let missing = try box.terminal(["vault", "add", "token"])
        #expect(try missing.finish() == 1 && !missing.screen.contains("[Y/n]"))
    }
}
