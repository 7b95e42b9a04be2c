import TestSupport
import Testing

/// Histories in which a command once changed or erased an entry that it did not name.
@Suite struct OnlyWhatItNamesTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withRepository() }

    @Test(arguments: [
        "vault rm k --purge; git checkout -q secrets.vault",
        "git switch -qc topic; vault rm k --purge; save; git switch -q main; git branch -qD topic",
        "git branch release; edit k v2; vault forget k --yes; save; git switch -q release",
        "git switch -qc topic; vault set k --protect --kdf interactive; save; git switch -q main",
        "vault rm k --purge; save; git revert HEAD", "vault rm k --purge; save; edit a 1; git revert HEAD~",
        "vault set k --protect --kdf interactive; save; edit a 1; git revert HEAD~",
    ])
    func anErasureElsewhereLeavesThisFileAlone(script: String) throws {
        try box.shell(script).succeed()
        box.variables["VAULT_PROTECT_PASSPHRASE"] = nil
        #expect(try box.shell("vault ls; edit other 1; vault git check").succeed().errors == "")
        #expect(try box.get("k") == "good")
    }

    @Test func anAbortedRebaseLeavesNoTrace() throws {
        try box.shell(
            """
            vault member add ci --new-key --only dev/; edit b old; git switch -qc topic; vault rm b; save; edit b NEW
            git switch -q main; vault mv b dev/e --yes; save; git switch -q topic
            git rebase main || { vault resolve --all --ours; git rebase --abort; }; git switch -q topic; edit z 1
            """
        ).succeed()
        #expect(try box.get("b") == "NEW")
    }

    @Test func choosingAPurgeErasesNothingAndNamesWhatIsLeft() throws {
        let script = "git switch -qc topic; vault rm k --purge; edit k x; git switch -q main; edit k 1; edit k 2"
        #expect(try box.shell(script + "; git merge topic").errors.contains("one side erased or moved values of 'k'"))
        #expect(try box.vault("resolve", "k", "--theirs").succeed().errors.contains("`vault forget k && git add"))
        #expect(try box.get("k") == "x" && Set(box.keptValues("k")) == ["1", "2", "x"])
    }

    @Test func choosingAProtectionAndWritingOnEraseNothing() throws {
        let script = "git switch -qc topic; vault set k --protect --kdf interactive; save; git switch -q main; edit k 1"
        #expect(try box.shell(script + "; git merge topic").status == 1)
        #expect(try box.vault("resolve", "k", "--theirs").succeed().errors.contains("in the clear, in version"))
        try box.shell("save; vault set k --note later").succeed()
        box.variables["VAULT_PROTECT_PASSPHRASE"] = nil
        #expect(try box.keptValues("k") == ["1"])
        #expect(try box.vault("forget", "k", "--yes").status == 0 && box.keptValues("k") == [])
    }

    @Test func anUnrelatedValueDoesNotFollowAMove() throws {
        let script = "git switch -qc topic; vault rm k; edit k unrelated; git switch -q main; vault mv k prod/k; save"
        #expect(try box.shell(script + "; git merge topic").status == 1)
        #expect(try box.get("prod/k") == "good" && box.vault("get", "k").status == 6)
    }

    @Test func theAdviceOnAMovedEntryEndsInTheCommit() throws {
        #expect(
            try box.shell("git switch -qc topic; vault mv k p; save; git switch -q main; edit k NEW; git merge topic")
                .status == 1)
        let advice = try box.vault("resolve").succeed().errors.split(separator: "\n")
        try box.shell(advice[1] + "; git commit --no-edit; git reset -q --hard").succeed()
        #expect(try box.vault("ls").lines == ["p"] && box.get("p") == "NEW")
    }

    @Test func aChangeThatWasPickedAndRevertedStillMerges() throws {
        try box.shell(
            """
            git switch -qc topic; edit k new; git switch -q main; edit a 1; git cherry-pick topic; edit b 1
            git revert HEAD~; git merge topic; vault git check
            """
        ).succeed()
        #expect(try box.get("k") == "new")
    }

    @Test func aRotationStaysUnderItsOwnNameAfterARevertedMove() throws {
        try box.shell(
            """
            git switch -qc topic; edit k rotated; git switch -q main; vault mv k p; save; edit a 1; git revert HEAD~
            git merge topic
            """
        ).succeed()
        #expect(try box.vault("ls").lines == ["a", "k"] && box.get("k") == "rotated")
    }

    @Test func revertingAMoveAndARemovalBringsBothBack() throws {
        try box.shell("edit c C; vault rm k; save; vault mv c k; save; edit z 1; git revert HEAD~ HEAD~2").succeed()
        #expect(try ["k", "c", "z"].map(box.get) == ["good", "C", "1"])
    }

    @Test func notesDoNotPushTheEarlierValueOut() throws {
        try box.shell("edit k rotated; for n in $(seq 12); do vault set k --note $n; done").succeed()
        #expect(try box.vault("get", "k", "--version", "1").succeed().text == "good")
    }
}
