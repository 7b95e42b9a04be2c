import TestSupport
import Testing

/// Rules that every command must apply in the same way.
@Suite struct OneRuleTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        box.variables["VAULT_PROTECT_PASSPHRASE"] = "made-up passphrase"
    }

    private func isExposed(_ name: String) throws -> Bool {
        try box.vault("show", name, "--json").succeed().text.contains(#""exposed": true"#)
    }

    @Test func aRestoreErasesNothingWithoutConsent() throws {
        try box.shell("echo old | vault add r --protect --kdf interactive; vault set r --unprotect").succeed()
        try box.put("r", "new")
        let refused = try box.vault("restore", "r", "--version", "1")
        #expect(refused.status == 2 && refused.errors.contains("erases 2 values"))
        #expect(try box.get("r") == "new")
        try box.vault("restore", "r", "--version", "1", "--yes").succeed()
        #expect(try box.get("r") == "old")
    }

    @Test func aProtectedEntryMovedOntoARemovedOneErasesNothing() throws {
        try box.shell("echo a | vault add old; vault rm old; echo b | vault add p --protect --kdf interactive")
            .succeed()
        try box.vault("mv", "p", "old").succeed()
        #expect(try box.vault("get", "old", "--version", "1").succeed().text == "a")
    }

    @Test(arguments: [
        "vault set db --field port=5432", "vault set db --field port=1; vault set db --field port=2",
        "vault set db --protect --kdf interactive; vault set db --unprotect",
        "vault set db --field a=b; vault set db --unset a",
        "vault set db --field password=made-up --unset value", "vault rm db; echo made-up | vault add db",
    ])
    func theExposedMarkStaysUntilTheSecretChanges(script: String) throws {
        try box.shell("echo made-up | vault add db; vault member add ci --new-key; vault member rm ci").succeed()
        try box.shell(script).succeed()
        #expect(try isExposed("db"))
        try box.shell("vault set db --field value=other --field password=another").succeed()
        #expect(try !isExposed("db"))
    }

    @Test func scanTakesTheProtectPassphraseFromAFile() throws {
        try box.shell("echo made-up-long-value | vault add p --protect --kdf interactive").succeed()
        try box.write("../phrase", "made-up passphrase\n")
        let fromFile = ["VAULT_PROTECT_PASSPHRASE": nil, "VAULT_PROTECT_PASSPHRASE_FILE": box.root + "/phrase"]
        #expect(try box.vault("scan", "-", input: "made-up-long-value", with: fromFile).status == 10)
    }

    @Test func aProtectedEntryTakesANewCost() throws {
        try box.shell("echo v | vault add p --protect --kdf interactive").succeed()
        let before = try box.vault("export").succeed().text
        try box.vault("set", "p", "--protect").succeed()
        #expect(try box.vault("export").succeed().text == before && before.contains("65536"))
        try box.vault("set", "p", "--protect", "--kdf", "moderate").succeed()
        #expect(try box.vault("export").succeed().text.contains("262144"))
        #expect(try box.get("p") == "v")
    }

    @Test(arguments: [
        "echo v | vault set a --kdf sensitive", "vault keygen --kdf sensitive", "vault init other --kdf sensitive",
        "vault member add ci --new-key --kdf sensitive",
    ])
    func anOptionWithNoEffectIsNamed(script: String) throws {
        #expect(try box.shell(script).succeed().errors.contains("--kdf has no effect"))
    }

    @Test func aReferenceMeansTheSameInEveryCommand() throws {
        try box.shell(
            """
            echo secret | vault add set --r2 --account-id abc --access-key-id k --protect --kdf interactive
            vault add gone --field user=ann; vault rm gone; vault add own --local --field user=bo; vault add own --field x=y
            """
        ).succeed()
        for words in [["set", "endpoint"], ["set:endpoint"], ["set:region"], ["own:user", "--local"]] {
            #expect(try ["has", "get"].map { try box.run(["vault", $0] + words).status } == [0, 0], "\(words)")
        }
        #expect(try box.vault("get", "gone:user", "--version", "1").succeed().text == "ann")
        #expect(try ["has", "get"].map { try box.vault($0, "gone:user").status } == [3, 3])
    }

    @Test(arguments: [1, 64, 200])
    func stateThatIsCutShortNeverLetsARemovedMemberBackIn(bytes: Int) throws {
        let key = try box.shell("vault member add ci --new-key; cp secrets.vault old").succeed().text
        let record = try box.home + "/.local/state/vault/vaults/" + box.info().id
        try box.write(record, Array(box.read(record).dropLast(bytes)))
        try box.shell("vault member rm ci; cp old secrets.vault; echo v | vault set later").succeed()
        #expect(try box.vault("get", "later", with: ["VAULT_KEY": key, "HOME": box.root + "/ci"]).status == 4)
    }

    @Test func stateThatLostItsLastRecordRefusesAnOldCopy() throws {
        try box.shell("vault member add ci --new-key; cp secrets.vault old").succeed()
        let record = try box.home + "/.local/state/vault/vaults/" + box.info().id
        let sizeBefore = try box.read(record).count
        try box.shell("vault member rm ci; cp old secrets.vault").succeed()
        try box.write(record, Array(box.read(record).prefix(sizeBefore)))
        let refused = try box.vault("set", "later", input: "v")
        #expect(refused.status == 7 && refused.errors.contains("record of the members is damaged"))
    }

    @Test func aRemovalThatCannotBeRememberedSaysSo() throws {
        try box.vault("member", "add", "ci", "--new-key").succeed()
        let removal = try box.vault("member", "rm", "ci", with: ["XDG_STATE_HOME": "/dev/null/state"]).succeed()
        #expect(removal.errors.contains("will not remember the removal"))
    }

    @Test func scanPrintsFindingsWhileItsPipeIsStillOpen() throws {
        try box.put("token", "made-up-long-value")
        try box.shell(
            """
            : >found
            (echo made-up-long-value; echo next line; tries=0
             until test -s found; do tries=$((tries + 1)); test $tries -lt 1200; sleep 0.1; done; : >seen) |
                vault scan - >found || test $? = 10
            test -e seen
            """
        ).succeed()
        #expect(try box.text("found") == "-:1: token\n")
    }

    @Test(arguments: ["", "git update-index --index-version 4", "git update-index --split-index", "sha256"])
    func aWriteWaitsForGitsConflictWhateverFormTheIndexHas(variant: String) throws {
        try box.shell(
            """
            git init -qb main \(variant == "sha256" ? "--object-format=sha256" : ""); git config vault.setup false
            mkdir docs; echo a >docs/a; echo b >secrets.vault.md; git add .; git commit -qm first
            \(variant == "sha256" ? "" : variant)
            echo 0 | vault set a; git commit -qam zero
            """
        ).succeed()
        try box.vault("set", "a", input: "1").succeed()
        #expect(try box.shell("git stash -q; echo 2 | vault set b; git commit -qam b; git stash pop").status == 1)
        #expect(try box.vault("set", "c", input: "3").status == 6)
    }
}
