import TestSupport
import Testing

/// Each case merges in both directions.
@Suite struct RenameTests {
    let ours: Sandbox
    let theirs: Sandbox

    init() throws {
        ours = try Sandbox.withVault()
        try ours.put("k", "OLD")
        theirs = try ours.join("second", as: "owner")
    }

    private func diverge(_ mine: String, _ other: String, status: Int32 = 0) throws {
        let phrase = ["VAULT_PROTECT_PASSPHRASE": "made-up passphrase"]
        try ours.shell(mine, with: phrase).succeed()
        try theirs.shell(other, with: phrase).succeed()
        try ours.send(to: theirs, as: "first")
        #expect(try [ours.merge(from: theirs).status, theirs.vault("merge", "first").status] == [status, status])
    }

    @Test(arguments: [
        "vault mv k prod/k", "vault mv k a; vault set a --note n; vault mv a prod/k",
        "vault mv k prod/k; echo other | vault add k",
    ])
    func anEditFollowsAMove(move: String) throws {
        try diverge("echo NEW | vault set k", move)
        for side in [ours, theirs] { #expect(try side.get("prod/k") == "NEW" && !side.keptValues("k").contains("NEW")) }
        #expect(try ours.vault("ls", "--json").text == theirs.vault("ls", "--json").text)
    }

    @Test(arguments: [
        ("echo NEW | vault set new", ["FIRST", "SECOND", "NEW"]), ("vault rm new --purge", []),
    ])
    func aSecondMoveToOneNameErasesOnlyWhatAPurgeAsksFor(change: String, kept: [String]) throws {
        try diverge("echo FIRST | vault add new; vault mv new old; echo SECOND | vault add new", "true")
        try diverge(change, "vault rm old; vault mv new old")
        for side in [ours, theirs] {
            #expect(try Set(side.keptValues("old")) == Set(kept) && side.vault("get", "old").text == kept.last ?? "")
        }
    }

    @Test func editsFollowAFolderThatMovesIntoItself() throws {
        try diverge("vault mv k a/x; echo 2 | vault add a/b/x", "true")
        try diverge("vault mv a/ a/b/", "echo one | vault set a/x; echo two | vault set a/b/x")
        for side in [ours, theirs] { #expect(try ["a/b/x", "a/b/b/x"].map(side.get) == ["one", "two"]) }
    }

    @Test(arguments: ["vault rm k --purge", "vault set k --protect --kdf interactive"])
    func aPurgeOrAProtectionFollowsAMove(change: String) throws {
        try diverge(change, "vault mv k prod/k")
        for side in [ours, theirs] {
            #expect(try side.keptValues("prod/k") + side.keptValues("k") == [])
            #expect(try side.vault("has", "prod/k").status == (change.contains("protect") ? 0 : 3))
        }
    }

    @Test func twoMovesOfOneEntryKeepBothAndSaySo() throws {
        try ours.shell("echo NEW | vault set k; vault mv k a").succeed()
        try theirs.vault("mv", "k", "b").succeed()
        #expect(try ours.merge(from: theirs).succeed().errors.contains("moved to 'a' on one side and to 'b'"))
        #expect(try ["a", "b"].map(ours.get) == ["NEW", "OLD"])
    }

    @Test(arguments: ["k", "p"])
    func aPurgedValueStaysErasedWhenTheNewOneWins(name: String) throws {
        let move = name == "k" ? "" : "; vault mv k p"
        try diverge("vault rm k --purge; echo NEW | vault add k" + move, "vault set k --note n", status: 6)
        try ours.vault("resolve", name, "--ours").succeed()
        try theirs.merge(from: ours).succeed()
        for side in [ours, theirs] { #expect(try Set(side.keptValues(name)) == ["NEW"]) }
    }

    @Test func aBaseThatOnlyOneSideKeepsIsEnough() throws {
        try diverge("for n in $(seq 11); do echo $n | vault set k; done", "vault set k --note kept")
        for side in [ours, theirs] {
            #expect(try side.get("k") == "11" && side.vault("show", "k").text.contains("kept"))
        }
    }

    @Test(arguments: [
        "vault resolve p/ --theirs", "vault resolve --all --theirs", "vault rm p/ --yes",
        "vault import ../in.json --overwrite",
    ])
    func manyConflictsAreSettledInOneWrite(script: String) throws {
        try diverge(
            "echo 1 | vault set p/a; echo 1 | vault set p/b; vault export p/ -o ../in.json",
            "echo 2 | vault set p/a; echo 2 | vault set p/b", status: 6)
        let export = try ours.vault("export")
        #expect(export.status == 6 && export.errors.contains("vault resolve p/a"))
        let revision = try ours.info().revision
        try ours.shell(script).succeed()
        #expect(try ours.vault("resolve").succeed().text == "" && ours.info().revision == revision + 1)
    }
}
