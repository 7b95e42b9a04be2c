import TestSupport
import Testing

@Suite struct MemberTests {
    let owner: Sandbox

    init() throws {
        owner = try Sandbox.withVault()
        try owner.put("x", "v")
    }

    @Test func rolesAreEnforced() throws {
        let writer = try owner.join("writer", as: "writer")
        try writer.put("y", "v")
        #expect(try writer.vault("member", "add", "friend", "--new-key").status == 7)
        #expect(try writer.vault("member", "rm", "tester").status == 7)
        #expect(try owner.vault("member", "rm", "tester").status == 7)
        #expect(try owner.vault("member", "role", "tester", "reader").status == 7)
        #expect(try owner.vault("member", "rm", "nobody").status == 3)
        #expect(try owner.vault("member", "add", "again", writer.vault("pubkey").text).status == 6)
        try owner.vault("member", "role", "writer", "reader").succeed()
        try owner.send(to: writer)
        #expect(try writer.vault("rm", "x").status == 7)
        #expect(try owner.vault("member", "log").lines.last?.contains("made 'writer' reader") == true)
    }

    @Test func aMemberWhoComesBackFromAnotherCopyIsNamed() throws {
        let before = try owner.read("secrets.vault")
        try owner.vault("member", "add", "stray", "--new-key", "--role", "owner").succeed()
        try owner.write("secrets.vault", before)
        #expect(try owner.vault("member", "add", "ci", "--new-key").status == 7)
        let added = try owner.vault("member", "add", "ci", "--new-key", "--yes").succeed()
        #expect(added.errors.contains("lets in 'stray' as owner;"))
        try owner.write("secrets.vault", before)
        #expect(try owner.vault("member", "rm", "stray", "--yes").succeed().errors.contains("lets in 'ci' as reader;"))
    }

    @Test func aNewKeyThatCannotBePrintedSaysHowToStartOver() throws {
        let added = try owner.shell("vault member add ci --new-key > /dev/full")
        #expect(added.status == 1 && added.errors.contains("`vault member rm ci`"))
    }

    @Test func addingAPublicKeyPrintsThePin() throws {
        let added = try owner.vault("member", "add", "friend", Sandbox().vault("pubkey").text).succeed()
        #expect(try added.lines == [owner.info().pin])
    }

    @Test func aSecretKeyGivenAsAPublicOneIsNotRepeated() throws {
        let secret = try owner.vault("keygen").text
        let added = try owner.vault("member", "add", "friend", secret)
        #expect(
            added.status == 8 && added.errors.contains("is a secret key") && !added.errors.contains(secret.prefix(30)))
    }

    @Test func entriesStayExposedUntilTheirValuesChange() throws {
        try owner.shell("echo v | vault add y; vault member add a --new-key; vault member add b --new-key").succeed()
        let removal = try owner.vault("member", "rm", "a").succeed()
        #expect(try removal.text == owner.info().pin + "\n")
        #expect(removal.errors.contains("them:\n  x\n  y\n`vault rotate --exposed`"))
        try owner.shell("echo new | vault set x; vault set y --note touched; vault mv y z").succeed()
        let audit = try owner.vault("audit").lines.filter { $0.contains("exposed") }
        #expect(audit.count == 1 && audit[0].split(separator: " ").contains("z"))
    }

    @Test func aSecondPassphraseRecoversTheVault() throws {
        let add = ["vault", "member", "add", "recovery", "--passphrase", "--role", "owner", "--kdf", "interactive"]
        try owner.run(add, with: ["VAULT_NEW_PASSPHRASE": "paper"]).succeed()
        try owner.put("x", "written without the passphrase")
        let rescue = try Sandbox()
        (rescue.variables["VAULT_KEY"], rescue.variables["VAULT_PASSPHRASE"]) = (nil, "paper")
        try owner.send(to: rescue)
        try rescue.vault("member", "rm", "tester").succeed()
        #expect(try rescue.get("x") == "written without the passphrase")
    }

    @Test func afterPasswdOnlyTheNewPassphraseOpensNewCopies() throws {
        let box = try Sandbox()
        (box.variables["VAULT_KEY"], box.variables["VAULT_PASSPHRASE"]) = (nil, "old")
        try box.shell(
            """
            vault init secrets.vault --kdf interactive; echo mine | vault add own --local; cp secrets.vault branch
            echo v | vault --vault branch add late; VAULT_NEW_PASSPHRASE=new vault passwd
            """
        ).succeed()
        #expect(try box.vault("ls").status == 4)
        box.variables["VAULT_PASSPHRASE"] = "new"
        #expect(try box.get("own") == "mine")
        #expect(try box.vault("merge", "branch").status == 7)
        try box.vault("merge", "branch", "--yes").succeed()
        #expect(try box.get("late") == "v")
        #expect(try owner.vault("passwd", with: ["VAULT_NEW_PASSPHRASE": "x"]).status == 2)
    }

    @Test func rekeyReusesNoPage() throws {
        let page = try owner.read("secrets.vault").suffix(4112)
        try owner.vault("rekey").succeed()
        #expect(try owner.read("secrets.vault").firstRange(of: page.prefix(32)) == nil)
        #expect(try owner.get("x") == "v")
    }
}
