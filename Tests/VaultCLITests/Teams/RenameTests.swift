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

    @Test(arguments: ["vault mv k prod/k", "vault mv k a; vault mv a prod/k"])
    func anEditAgainstAMoveIsAConflictThatSaysHowToFollowIt(move: String) throws {
        try diverge("echo NEW | vault set k", move, status: 6)
        for side in [ours, theirs] {
            #expect(try side.get("prod/k") == "OLD")
            let advice = try side.vault("resolve").succeed().errors.split(separator: "\n")
            #expect(advice[0].contains("seems to have moved to 'prod/k'"))
            try side.shell(String(advice[1])).succeed()
            #expect(try side.vault("ls").lines == ["prod/k"] && side.get("prod/k") == "NEW")
        }
    }

    @Test func noAdviceWouldUndoAChangeAtTheNewName() throws {
        try diverge("vault set k --note n", "vault mv k p; echo ROTATED | vault set p", status: 6)
        let advice = try ours.vault("resolve").succeed().errors + ours.vault("resolve", "k", "--ours").succeed().errors
        #expect(advice.contains("moved to 'p', which has changed since") && !advice.contains("vault rm"))
    }

    @Test func aPurgeDoesNotFollowAMoveAndTheMergeSaysSo() throws {
        try ours.vault("rm", "k", "--purge").succeed()
        try theirs.vault("mv", "k", "prod/k").succeed()
        #expect(try ours.merge(from: theirs).succeed().errors.contains("one side erased or moved values of 'k'"))
        #expect(try ours.get("prod/k") == "OLD" && ours.keptValues("k") == [])
    }

    @Test func theSameMoveOnBothSidesIsNoConflict() throws {
        try diverge("vault mv k p", "vault mv k p")
        for side in [ours, theirs] { #expect(try side.vault("ls").lines == ["p"] && side.get("p") == "OLD") }
    }

    @Test func twoMovesOfOneEntryKeepBoth() throws {
        try diverge("echo NEW | vault set k; vault mv k a", "vault mv k b")
        for side in [ours, theirs] { #expect(try ["a", "b"].map(side.get) == ["NEW", "OLD"]) }
    }

    @Test func differentValuesMovedToOneNameAreAConflict() throws {
        try diverge("echo NEW | vault set k; vault mv k p", "vault mv k p", status: 6)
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
