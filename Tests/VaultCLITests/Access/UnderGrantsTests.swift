import TestSupport
import Testing

/// Every command, run by someone who writes `dev/` and reads `common/`.
@Suite struct UnderGrantsTests {
    let owner: Sandbox
    let dev: Sandbox

    init() throws {
        owner = try Sandbox.withVault()
        try owner.fillForTeam()
        _ = try owner.join("ops", only: "prod/=writer")
        dev = try owner.join("dev", only: "dev/=writer", "common/")
    }

    @Test func namingAnythingOutsideExits7WhetherOrNotItExists() throws {
        let onEntry = [
            "get @", "get @:value", "has @", "rm @", "rm @ --purge --yes", "set @ --generate", "add @ --generate",
            "mv @ dev/x", "mv dev/db @", "cp @ dev/x", "cp dev/db @", "history @", "restore @", "otp @", "who @",
            "run @ -- true", "run X=@ -- true", "run --file F=@ -- true", "env @", "export @", "tag t @", "forget @",
            "resolve @ --ours", "r2 check @",
        ]
        let onFolder = ["ls @", "rm @ --yes", "mv @ dev/x/", "run @ -- true", "export @", "diff dev/ @", "who @"]
        let before = try dev.read("secrets.vault")
        for (commands, present, absent) in [(onEntry, "prod/db", "prod/no"), (onFolder, "prod/", "none/")] {
            for command in commands {
                let answers = try [present, absent].map { name in
                    let outcome = try dev.shell("vault " + command.replacing("@", with: name))
                    return "\(outcome.status) \(outcome.text)\(outcome.errors.replacing(name, with: "@"))"
                }
                #expect(answers[0].hasPrefix("7 vault: ") && answers[0] == answers[1], "\(command)")
            }
        }
        #expect(try dev.shell("echo '{{ vault://top }}' | vault inject -").status == 7)
        #expect(try dev.vault("set", "common/url", "--generate").status == 7)
        #expect(try dev.vault("member", "access", "dev", "--all").status == 7)
        #expect(try dev.vaultIs(before))
    }

    @Test func listingsCoverWhatCanBeRead() throws {
        #expect(try dev.vault("ls").lines == ["common/url", "dev/db"])
        #expect(try dev.completions(of: "vault get ").dropFirst() == ["common/", "dev/"])
        #expect(try dev.completions(of: "vault get dev/").dropFirst() == ["dev/db"])
        #expect(try dev.completions(of: "vault get prod/").dropFirst() == [])
        try dev.write("leak", "first value of prod/db\nfirst value of dev/db\n")
        #expect(try dev.vault("scan", "leak").lines == ["leak:2: dev/db"])
        for command in ["export", "ls --tree", "find db", "audit --json", "info --json", "verify --json"] {
            let outcome = try dev.shell("vault " + command)
            #expect([0, 10].contains(outcome.status) && !outcome.text.isEmpty, "\(command)")
            #expect(!(outcome.text + outcome.errors).contains(/prod|staging|"top"/), "\(command)")
        }
        #expect(try dev.vault("verify").errors.contains("2 entries in your folders"))
    }

    @Test func aWriteCarriesTheOtherSectionsThrough() throws {
        try dev.shell("echo new | vault set dev/db; vault cp common/url dev/url; vault rekey").succeed()
        try dev.send(to: owner)
        try owner.vault("verify").succeed()
        #expect(try owner.get("dev/db") == "new" && owner.get("prod/db") == "first value of prod/db")
        #expect(try owner.vault("ls").lines == (Sandbox.teamEntries + ["dev/url"]).sorted())
    }

    @Test func aLocalEntryMayStandInForOneOutside() throws {
        try dev.shell("echo mine | vault set prod/db --local").succeed()
        #expect(try dev.get("prod/db") == "mine" && dev.vault("run", "prod/", "--", "true").status == 7)
    }

    @Test func theAgentServesOnlyTheFolders() throws {
        try dev.vault("unlock").succeed()
        defer { _ = try? dev.vault("lock") }
        #expect(try dev.vault("get", "dev/db", with: ["VAULT_KEY": nil]).text == "first value of dev/db")
        #expect(try dev.vault("get", "prod/db", with: ["VAULT_KEY": nil]).status == 7)
    }

    @Test func damageStaysInItsSectionAndOneOfItsWritersMendsIt() throws {
        // The last section is that of prod/.
        var file = try dev.read("secrets.vault")
        try owner.write("backup", file)
        file[file.count - 100] ^= 1
        for box in [dev, owner] { try box.write("secrets.vault", file) }
        #expect(try dev.get("dev/db") == "first value of dev/db")
        let found = try dev.vault("verify")
        #expect(found.status == 5 && found.errors.contains("the section of 'prod/'"))
        let refused = try dev.vault("verify", "--salvage", "saved")
        #expect(try refused.status == 7 && refused.errors.contains("'ops'") && !dev.list().contains("saved"))

        #expect(try owner.vault("verify", "--salvage", "saved").status == 5)
        try owner.shell("mv saved secrets.vault; vault verify; vault merge backup").succeed()
        #expect(try owner.vault("ls").lines == Sandbox.teamEntries)
    }

    @Test func anOlderCopyOfOneSectionIsNoticed() throws {
        try owner.put("prod/db", "rotated")
        // Carries the old prod/ into a file whose own revision is higher.
        for value in ["1", "2", "3"] { try dev.put("dev/db", value) }
        try owner.shell("cp secrets.vault newer").succeed()
        try dev.send(to: owner)
        let read = try owner.vault("get", "prod/db").succeed()
        #expect(read.errors.contains("older") && read.errors.contains("prod/"))
        try owner.vault("merge", "newer").succeed()
        let mended = try owner.vault("get", "prod/db")
        #expect(try mended.text == "rotated" && mended.errors == "" && owner.get("dev/db") == "3")
    }

    @Test func aCopyFromBeforeAKnownRemovalTakesNoWrite() throws {
        let old = try dev.read("secrets.vault")
        try owner.vault("member", "rm", "ops").succeed()
        try owner.send(to: dev)
        try dev.vault("ls").succeed()
        try dev.write("secrets.vault", old)
        let refused = try dev.vault("set", "dev/db", "--generate")
        #expect(try refused.status == 7 && refused.errors.contains("erge") && dev.vaultIs(old))
        try dev.merge(from: owner).succeed()
        try dev.vault("set", "dev/db", "--generate").succeed()
    }
}
