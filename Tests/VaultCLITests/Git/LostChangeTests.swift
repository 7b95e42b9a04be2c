import TestSupport
import Testing

@Suite struct LostChangeTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withRepository() }

    @Test(arguments: ["--ours", "--theirs"])
    func aConflictCommittedWithOneSideIsFoundAndRepaired(side: String) throws {
        let careless = try box.colleague("careless", as: "writer")
        let bystander = try box.colleague("bystander", as: "reader")
        try careless.shell("git config vault.setup false; git pull -q; edit mine 1").succeed()
        try box.shell("edit a 1; edit k 2").succeed()
        #expect(try careless.pull(from: box).status == 1)
        try careless.shell("git checkout \(side) secrets.vault; save").succeed()
        for machine in [box, bystander] {
            try machine.pull(from: careless).succeed()
            #expect(try machine.vault("ls").succeed().errors == "" && machine.vault("git", "check").status == 10)
        }
        let warning = "dropped \(side == "--ours" ? "2 changes" : "1 change")"
        #expect(try box.shell("echo 0 | vault set later").succeed().errors.contains(warning))
        let check = try box.vault("git", "check", "--json")
        #expect(try check.status == 10 && check.text.contains(box.shell("git rev-parse HEAD").text.trimmed))
        try box.shell("edit later 1; vault git repair; save; vault git check").succeed()
        #expect(try ["a", "k", "mine", "later"].map(box.get) == ["1", "2", "1", "1"])
    }

    /// To that merge, the loss looks like a revert.
    @Test func aLossIsStillFoundAfterItIsMergedIntoABranchThatHadTheChanges() throws {
        let careless = try box.colleague("careless", as: "writer")
        try box.shell("edit both 0; edit old 0").succeed()
        try careless.shell("git config vault.setup false; git pull -q; edit both theirs").succeed()
        try box.shell("edit added 1; edit k 2; edit both ours; edit old 1; edit gone 1").succeed()
        #expect(try careless.pull(from: box).status == 1)
        try careless.shell("git checkout --ours secrets.vault; save").succeed()
        try box.shell("edit unpushed 1; vault set old --note n; vault rm gone; save").succeed()
        try box.pull(from: careless).succeed()
        #expect(try box.shell("edit later 1").succeed().errors.contains("dropped 4 changes"))
        #expect(try box.vault("git", "check").status == 10 && box.vault("git", "repair").status == 6)
        #expect(try ["added", "k", "old", "unpushed"].map(box.get) == ["1", "2", "1", "1"])
        #expect(try box.vault("get", "both").status == 6 && box.vault("has", "gone").status == 3)
        try box.shell("vault resolve both --ours; save; vault git check").succeed()
        // What is changed on purpose afterwards is not lost.
        try box.shell("vault rm added; edit old 0; edit k good; vault git check").succeed()
    }

    @Test func aLossIsStillFoundAfterASquashOfTheBranchThatHadTheChange() throws {
        try box.shell(
            """
            git switch -qc topic; edit k 2; git switch -q main; edit a 1; git merge -s ours topic
            git switch -q topic; edit b 1; git switch -q main; git merge --squash topic; save
            """
        ).succeed()
        #expect(try box.get("k") == "good" && box.vault("git", "check").status == 10)
        try box.shell("vault git repair; save; vault git check").succeed()
        #expect(try box.get("k") == "2")
    }

    @Test func aLossOutlivesTheSquashOfABranchThatMovedAnotherEntryOntoIt() throws {
        try box.shell(
            """
            git switch -qc topic; edit x LOST; git switch -q main; edit a 1; git merge -s ours topic; git switch -q topic
            edit b 1; git switch -qc side main; vault mv k x; save; git merge topic
            git switch -q main; git merge --squash side; save
            """
        ).succeed()
        #expect(try box.get("x") == "good" && box.vault("git", "check").status == 10)
        #expect(try box.vault("git", "repair").status == 6 && box.vault("resolve").text.contains("x"))
    }

    /// Which versions a merge joins first depends on their ids.
    @Test(arguments: 0..<4)
    func aLostValueThatHadWonAConflictIsStillFoundUnderALaterOne(_: Int) throws {
        try box.shell(
            """
            git branch careless; git branch rival; edit db LOST; git branch holder; git switch -q rival; edit db rival
            git merge main || vault resolve db --theirs; save
            git switch -q careless; edit a 1; git merge -s ours rival; edit db later
            git switch -q holder; edit b 1; git merge careless
            """
        ).succeed()
        #expect(try box.vault("git", "check").status == 10 && box.vault("git", "repair").status == 6)
    }

    @Test func aPickThatErasesHistoryBringsNoEntry() throws {
        try box.shell(
            """
            git branch old; edit a 1; edit a 2; vault forget a --yes; edit b 1; git switch -q old; git cherry-pick main
            """
        ).succeed()
        #expect(try box.vault("ls").lines == ["b", "k"])
    }

    @Test func aSecondLossUnderOneNameIsFoundToo() throws {
        try box.shell(
            """
            git branch careless; edit k first; git branch holder; git switch -q careless; edit a 1; git merge -s ours main
            edit k second; git switch -q holder; edit b 1; git merge -s ours careless
            """
        ).succeed()
        #expect(try box.vault("git", "repair").status == 6 && box.keptValues("k").contains("second"))
    }

    /// As release 1.1 merged it.
    @Test func aMergeThatKeptAPurgeAgainstItsRevertIsNoFinding() throws {
        try box.shell(
            "vault rm k --purge; save; git branch topic; git revert HEAD; git switch -q topic; edit a 1; git merge -s ours main"
        )
        .succeed()
        #expect(try box.vault("git", "check").status == 0)
    }

    @Test func aWriteMendsADriverWhoseProgramIsGone() throws {
        try box.shell("cp ../bin/vault ../old; ../old git setup; rm ../old; git branch topic; edit a 1").succeed()
        try box.shell("git switch -q topic; edit b 1; git merge main").succeed()
    }

    @Test func aDroppedRevertAndADroppedRemovalAreRepaired() throws {
        try box.shell(
            """
            vault member add leaver --new-key; edit k BAD; git switch -qc topic; git revert HEAD; vault member rm leaver; save
            git tag gone; git switch -q main; git branch -qD topic; rm -r ~/.local/state
            vault member add other --new-key --yes; save; git merge -s ours gone
            """
        ).succeed()
        #expect(try box.vault("git", "check").text.contains("  member leaver"))
        try box.shell("vault git repair; save; vault git check").succeed()
        #expect(try box.get("k") == "good" && box.memberRoles().keys.sorted() == ["other", "tester"])
    }

    @Test func theFirstWriteRefusesAFileWhoseSignerHistoryShowsRemoved() throws {
        let leaver = try box.colleague("leaver", as: "writer")
        let colleague = try box.colleague("colleague", as: "writer")
        try leaver.shell("git pull -q; edit a 1").succeed()
        try box.pull(from: leaver).succeed()
        try box.shell("vault member rm leaver; save; git checkout HEAD~ secrets.vault; save").succeed()
        try colleague.pull(from: box).succeed()
        let before = try colleague.read("secrets.vault")
        #expect(try colleague.shell("edit new 1").status == 7 && colleague.vaultIs(before))
    }

    @Test func aDemotionThatAnotherBranchHasIsWrittenToThisOneToo() throws {
        try box.shell(
            """
            vault member add ben --new-key --role writer; save; git switch -qc topic; vault member role ben reader; save
            git switch -q main; vault member role ben reader
            """
        ).succeed()
        #expect(try box.shell("git diff --quiet").status == 1)
    }

    @Test func forgettingAVersionThatHidNothingLeavesItCurrentOnAnOldBranch() throws {
        try box.shell(
            """
            git branch old; vault set k --note later; save; vault forget k --yes; save; git switch -q old; edit other 1
            """
        ).succeed()
        #expect(try box.get("k") == "good")
    }

    @Test func anOlderCopyIsWarnedOfOnlyOutsideAWorkTree() throws {
        try box.shell("cp secrets.vault ../old; echo 1 | vault set a; cp ../old secrets.vault").succeed()
        #expect(try box.vault("ls").succeed().errors == "")
        #expect(try box.shell("mv .git ../git; vault ls").succeed().errors.contains("an older copy"))
    }

    @Test func aShallowCloneIsWarnedOf() throws {
        let check = try box.shell(
            "edit a 1; git clone -q --depth 1 file://$PWD ../shallow; cd ../shallow; vault git check")
        #expect(check.status == 0 && check.errors.contains("shallow"))
    }

    @Test func theFirstWriteSetsGitUpAndSaysSoOnce() throws {
        let colleague = try box.colleague("colleague", as: "writer")
        #expect(try colleague.shell("edit a 1").succeed().errors.contains("Git now merges"))
        #expect(try colleague.shell("edit a 2; git config merge.vault.driver").succeed().errors == "")
    }

    @Test(arguments: ["* text eol=lf", "* text eol=crlf", "*.vault eol=crlf", "/**/secrets.* text"])
    func attributesThatWouldDamageTheFileAreNamed(rule: String) throws {
        try box.write(".gitattributes", rule + "\n")
        let warning = try box.shell("git add .; edit a 1").succeed().errors
        #expect(warning.contains("commit it: /secrets.vault -text"))
        if rule.contains("crlf") {
            let read = try box.shell("git clone -q . ../fresh; cd ../fresh; vault ls")
            #expect(read.status == 5 && read.errors.contains(".gitattributes"))
        }
        let mended = try box.shell(
            "echo '/secrets.vault -text' >>.gitattributes; edit a 2; git clone -q . ../ok; cd ../ok; vault ls")
        #expect(mended.status == 0 && !mended.errors.contains("vault: "))
    }

    @Test func harmlessAttributesEarnNoWarning() throws {
        try box.write(".gitattributes", "* text=auto eol=lf\n*.txt text\n")
        #expect(try box.shell("edit a 1").succeed().errors == "")
    }
}
