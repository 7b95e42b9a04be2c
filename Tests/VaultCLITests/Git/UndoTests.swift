import TestSupport
import Testing

/// What git means, the vault means.
@Suite struct UndoTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withRepository() }

    @Test(arguments: [
        "git merge main", "git rebase main", "git switch -q main; git merge topic", "git merge --squash main; save",
    ])
    func aRevertedValueStaysOut(script: String) throws {
        try box.shell("edit k BAD; git branch topic; git revert HEAD; git switch -q topic; edit other 1").succeed()
        try box.shell(script).succeed()
        #expect(try ["k", "other"].map(box.get) == ["good", "1"])
        #expect(try box.vault("git", "check").status == 0)
    }

    @Test func aRevertOfAnEarlierCommitTakesOutJustThat() throws {
        try box.shell("edit k BAD; edit a 1; vault set k --note kept; save; edit b 2; git revert HEAD~3 HEAD~2")
            .succeed()
        #expect(try box.vault("ls").lines == ["b", "k"])
        #expect(try box.get("k") == "good" && box.vault("show", "k").text.contains("kept"))
        try box.shell("git show HEAD~3:secrets.vault >../old; vault merge ../old").succeed()
        #expect(try box.get("k") == "good")
    }

    @Test func aRevertedCommitCanBePickedAgain() throws {
        try box.shell("edit k new; git tag it; edit a 1; git revert it; edit b 1; git cherry-pick it").succeed()
        #expect(try box.get("k") == "new")
        try box.shell("edit c 1; git revert it").succeed()
        #expect(try box.get("k") == "good")
    }

    @Test func aRevertOfAValueThatChangedSinceIsAConflict() throws {
        #expect(try box.shell("edit k 1; edit k 2; git revert HEAD~1").status == 1)
        try box.shell("vault resolve k --theirs; git revert --continue").succeed()
        #expect(try box.get("k") == "good")
    }

    @Test(arguments: [true, false])
    func aCherryPickBringsJustThatCommit(hasDriver: Bool) throws {
        try box.shell(
            """
            git switch -qc topic; edit k skipped; edit a 1; vault member add tmp --new-key --yes; save
            vault set k --note picked; edit b 2; git switch -q main
            """
        ).succeed()
        if hasDriver {
            try box.shell("git cherry-pick topic").succeed()
        } else {
            #expect(
                try box.shell("git config vault.setup false; rm .git/info/attributes; git cherry-pick topic").status
                    == 1)
            #expect(try box.vault("set", "c", input: "3").status == 6)
            try box.shell("vault merge; git cherry-pick --continue").succeed()
        }
        #expect(try box.vault("ls").lines == ["b", "k"] && box.memberRoles().count == 1)
        #expect(try box.get("k") == "good" && box.vault("show", "k").text.contains("picked"))
        try box.shell("git merge topic || { vault merge; save; }").succeed()
        #expect(try ["k", "a"].map(box.get) == ["skipped", "1"])
    }

    @Test func aMoveThatWasTakenBackCanBePickedAgain() throws {
        try box.shell("vault mv k new; save; git tag it; vault mv new k; save; git cherry-pick it").succeed()
        #expect(try box.vault("ls").lines == ["new"] && box.get("new") == "good")
    }

    @Test func aPickedPurgeOfHistoryChangesNoCurrentValue() throws {
        try box.shell(
            """
            edit k 1; git branch topic; edit k mine; git switch -q topic; edit k skipped; vault forget k --yes; save
            git switch -q main; git cherry-pick topic
            """
        ).succeed()
        #expect(try box.get("k") == "mine" && Set(box.keptValues("k")) == ["skipped", "mine"])
    }

    @Test func anEntryMovedOntoANameDoesNotFollowTheOneThatLeftIt() throws {
        try box.shell(
            """
            edit dev other; git switch -qc topic; vault rm k; vault mv dev k; save
            git switch -q main; vault mv k prod; save
            """
        ).succeed()
        #expect(try box.shell("git merge topic").status == 1)
        try box.shell("vault resolve k --theirs").succeed()
        #expect(try ["k", "prod"].map(box.get) == ["other", "good"])
    }

    @Test func norDoesItWhereAnotherCameFromTheSameNameBefore() throws {
        try box.shell(
            """
            edit dev first; vault mv dev stage; edit dev second; git switch -qc topic; vault rm stage; vault mv dev stage; save
            git switch -q main; vault mv stage prod; save
            """
        ).succeed()
        #expect(try box.shell("git merge topic").status == 1)
        try box.shell("vault resolve stage --theirs").succeed()
        #expect(try ["stage", "prod"].map(box.get) == ["second", "first"])
    }

    /// The losing value has a purged parent, but the winner has purged nothing.
    @Test func choosingAPickedValueErasesNothing() throws {
        try box.shell(
            """
            git branch purger; git branch other; edit k kept; git switch -q purger; vault rm k --purge; save
            git switch -q main; git merge purger || vault resolve k --ours; save
            git switch -q other; edit k skipped; edit k picked; git switch -q main; git cherry-pick other || true
            """
        ).succeed()
        try box.vault("resolve", "k", "--theirs").succeed()
        #expect(try box.get("k") == "picked" && box.keptValues("k").contains("kept"))
    }

    @Test func aStashComesBackOnAnotherBranch() throws {
        try box.shell(
            "git branch old; edit a 1; echo 2 | vault set b; git stash -q; git switch -q old; edit c 3; git stash pop"
        ).succeed()
        #expect(try box.vault("ls").lines == ["b", "c", "k"])
    }

    @Test func keepingAValueThatTheOtherSidePurgedAndReplacedIsWarnedOf() throws {
        try box.shell(
            "git branch topic; edit k mine; git switch -q topic; vault rm k --purge; edit k new"
        )
        .succeed()
        #expect(try box.shell("git merge main").status == 1)
        #expect(try box.vault("resolve").lines.map { $0.split(separator: " ").last } == ["replaced", "changed"])
        #expect(try box.vault("resolve", "k", "--theirs").succeed().errors.contains("keeps the old one readable"))
    }

    @Test(arguments: ["vault rm --all --yes", "echo k=3 | vault import - --overwrite"])
    func whateverSettlesTheLastConflictStagesTheFile(script: String) throws {
        #expect(try box.shell("git branch topic; edit k 1; git switch -q topic; edit k 2; git merge main").status == 1)
        try box.shell(script + "; git commit --no-edit").succeed()
    }

    @Test func aRevertOfAMoveConflictsWithALaterEdit() throws {
        #expect(try box.shell("vault mv k prod/k; save; edit prod/k NEW; git revert HEAD~1").status == 1)
        try box.shell("vault resolve prod/k --ours; git revert --continue; vault git check").succeed()
        #expect(try ["k", "prod/k"].map(box.get) == ["good", "NEW"])
    }

    @Test func aRevertOfTheNewestMoveIsNoUndonePurge() throws {
        #expect(try box.shell("vault mv k p; save; git revert HEAD >/dev/null; edit a 1").succeed().errors == "")
        #expect(try box.get("k") == "good")
    }

    @Test func aBranchThatSettledAConflictRebases() throws {
        try box.shell(
            """
            git switch -qc topic; edit k mine; git switch -q main; edit k theirs; git switch -q topic
            git merge main || vault resolve k --ours; save; edit after 1; git switch -q main; edit more 1; git switch -q topic
            git rebase main || { vault resolve k --theirs; git rebase --continue; }
            """
        ).succeed()
        #expect(try ["k", "after", "more"].map(box.get) == ["mine", "1", "1"])
    }

    @Test func aRemovalThatGitUndidIsDoneAgainAfterOnePull() throws {
        let key = try box.shell("vault member add leaver --new-key; save").succeed().text
        let colleague = try box.colleague("colleague", as: "writer")
        try box.shell("vault member rm leaver; save; git revert HEAD").succeed()
        try colleague.pull(from: box).succeed()
        #expect(try colleague.vault("ls").succeed().errors == "")
        #expect(try colleague.vault("git", "check").text.contains("member leaver"))
        try colleague.shell("edit later 1; vault git check").succeed()
        #expect(try colleague.vault("get", "later", with: ["VAULT_KEY": key]).status == 4)
    }

    @Test func aRevertOfAnEarlierAdditionTakesTheMemberOut() throws {
        try box.shell("vault member add tmp --new-key; save; edit a 1; git revert HEAD~1").succeed()
        #expect(try box.memberRoles() == ["tester": "owner"] && box.get("a") == "1")
    }
}
