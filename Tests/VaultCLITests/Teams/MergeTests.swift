import TestSupport
import Testing

@Suite struct MergeTests {
    let ours: Sandbox
    let theirs: Sandbox

    init() throws {
        ours = try Sandbox.withVault()
        try ours.vault("add", "db", "--field", "value=base", "--field", "host=base").succeed()
        theirs = try ours.join("second", as: "owner")
    }

    @Test func differentFieldsCombineAndBothSidesSettle() throws {
        try ours.shell("vault set db --field host=ours --tag a; echo 1 | vault add mine").succeed()
        try theirs.shell("echo theirs | vault set db - --tag b; echo 2 | vault add other").succeed()
        try ours.merge(from: theirs).succeed()
        #expect(try ["db", "db:host", "mine", "other"].map(ours.get) == ["theirs", "ours", "1", "2"])
        #expect(try ours.vault("ls", "--tag", "a", "--tag", "b").lines == ["db"])
        try theirs.merge(from: ours).succeed()
        #expect(try theirs.read("secrets.vault") == ours.read("secrets.vault"))
    }

    @Test(arguments: [("--ours", "ours"), ("--theirs", "theirs"), ("--version=1", "base")])
    func aConflictKeepsBothUntilResolved(choice: String, kept: String) throws {
        try ours.put("db", "ours")
        try theirs.put("db", "theirs")
        #expect(try ours.merge(from: theirs).status == 6)
        for command in ["get", "set", "rm"] { #expect(try ours.vault(command, "db", input: "v").status == 6) }
        let sides = try ours.vault("resolve", "db").succeed().lines
        #expect(sides.count == 2 && sides[0].contains("tester") && sides[1].contains("second"))
        try ours.vault("resolve", "db", choice).succeed()
        try theirs.merge(from: ours).succeed()
        #expect(try [ours.get("db"), theirs.get("db")] == [kept, kept])
    }

    @Test func aRemovalAgainstAChangeIsAConflictAndForgetFinishesThePurge() throws {
        try ours.vault("rm", "db", "--purge").succeed()
        try theirs.vault("set", "db", "--note", "still used").succeed()
        #expect(try ours.merge(from: theirs).status == 6)
        #expect(try ours.vault("resolve", "db", "--ours").succeed().errors.contains("`vault forget db`"))
        #expect(try ours.keptValues("db") == ["base"])
        try ours.vault("forget", "db", "--yes").succeed()
        try theirs.merge(from: ours).succeed()
        for version in 1...4 { #expect(try theirs.vault("get", "db", "--version", "\(version)").status == 3) }
    }

    @Test func changesFromBeforeAWritersRemovalNeedConsentAndCountAsExposed() throws {
        try theirs.put("late", "v")
        try ours.vault("member", "rm", "second").succeed()
        let before = try ours.read("secrets.vault")
        let refused = try ours.merge(from: theirs)
        #expect(refused.status == 7 && refused.errors.contains("  late\n"))
        #expect(try ours.read("secrets.vault") == before)
        try ours.merge(from: theirs, "--yes").succeed()
        #expect(try ours.vault("audit").lines.contains { $0.contains("late") && $0.contains("exposed") })
        try ours.send(to: theirs)
        #expect(try theirs.vault("ls").status == 4)
    }

    @Test func anOwnerClosesAForkAndEveryoneAcceptsIt() throws {
        let (reader, leaver) = (try ours.join("reader", as: "reader"), try ours.join("leaver", as: "reader"))
        try ours.send(to: theirs)
        try ours.vault("member", "add", "kept", "--new-key").succeed()
        try theirs.shell("vault member rm leaver; vault member add dropped --new-key").succeed()
        try theirs.send(to: reader)
        try reader.vault("ls").succeed()
        #expect(try reader.merge(from: ours).status == 7)
        #expect(try ours.merge(from: theirs).succeed().errors.contains("vault member add dropped vaultpk1_"))
        #expect(try ours.memberRoles().keys.sorted() == ["kept", "reader", "second", "tester"])
        for machine in [theirs, reader, leaver] { try ours.send(to: machine) }
        #expect(try [theirs, reader, leaver].map { try $0.vault("ls").status } == [0, 0, 4])
    }

    @Test func aRemovedOwnerCannotForkTheirWayBack() throws {
        try ours.vault("member", "rm", "second").succeed()
        try theirs.vault("member", "add", "puppet", "--new-key", "--role", "owner").succeed()
        #expect(try ours.merge(from: theirs).status == 7)
        try ours.shell("cp secrets.vault good; cp theirs secrets.vault; vault merge good --yes").succeed()
        #expect(try ours.memberRoles() == ["tester": "owner"])
    }

    @Test(arguments: ["writer", "owner"])
    func aRemovalOnTheLosingSideOfAForkStillCounts(role: String) throws {
        let leaver = try theirs.join("leaver", as: role)
        try theirs.vault("member", "rm", "leaver").succeed()
        try ours.vault("member", "add", "ci", "--new-key").succeed()
        try ours.merge(from: theirs).succeed()
        #expect(try ours.vault("audit").lines.contains { $0.contains("db") && $0.contains("exposed") })
        try leaver.shell(role == "owner" ? "vault member rm second" : "echo late | vault set db").succeed()
        #expect(try ours.merge(from: leaver).status == 7)
    }

    @Test func aWriterWhomAForkDroppedNeedsConsentToo() throws {
        let dropped = try theirs.join("dropped", as: "writer")
        try ours.vault("member", "add", "ci", "--new-key").succeed()
        try ours.merge(from: theirs).succeed()
        try dropped.put("db", "late")
        #expect(try ours.merge(from: dropped).status == 7)
    }

    @Test func twoCopiesOfARemovedWritersEditDoNotVouchForEachOther() throws {
        try ours.vault("member", "add", "ci", "--new-key").succeed()
        try theirs.put("db", "forged")
        try theirs.shell("cp secrets.vault first").succeed()
        try theirs.merge(from: ours).succeed()
        try ours.vault("member", "rm", "second").succeed()
        try ours.write("secrets.vault", theirs.read("first"))
        #expect(try ours.merge(from: theirs).status == 7)
        #expect(try ours.vault("get", "db").status == 7)
    }

    @Test func anotherVaultOrADamagedCopyChangesNothing() throws {
        let before = try ours.read("secrets.vault")
        #expect(try ours.merge(from: Sandbox.withVault()).status == 7)
        try theirs.put("new", "v")
        var file = try theirs.read("secrets.vault")
        file[file.count - 1] ^= 1
        try ours.write("damaged", file)
        #expect(try ours.vault("merge", "damaged").status == 5)
        #expect(try ours.read("secrets.vault") == before)
    }
}
