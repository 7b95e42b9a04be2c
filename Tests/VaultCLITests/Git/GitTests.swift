import TestSupport
import Testing

@Suite struct GitTests {
    let box: Sandbox

    /// `edit NAME VALUE` sets an entry and commits.
    init() throws {
        box = try Sandbox.withVault()
        try box.write("../bin/edit", "#!/bin/sh -e\necho \"$2\" | vault set \"$1\"; git commit -qam \"set $1\"\n")
        try box.shell(
            "chmod +x ../bin/edit; git init -qb main; git add .; edit base hunter2; vault git setup; git branch topic"
        )
        .succeed()
    }

    @Test func mergeAndPullJustWork() throws {
        try box.shell(
            """
            git clone -q . ../clone; (cd ../clone; vault git setup; edit c 3)
            edit a 1; git switch -q topic; edit b 2; git switch -q main
            git merge topic -m merged; git pull --no-rebase --no-edit ../clone main
            """
        ).succeed()
        #expect(try ["a", "b", "c"].map(box.get) == ["1", "2", "3"])
        #expect(try box.shell("git status --porcelain").text == "")
    }

    @Test func aRebaseOfSeveralCommitsKeepsEachEdit() throws {
        try box.shell("edit a 1; git switch -q topic; edit b 1; edit b 2; edit c 3; git rebase main").succeed()
        #expect(try ["a", "b", "c"].map(box.get) == ["1", "2", "3"])
    }

    @Test func aConflictIsResolvedAndCommitted() throws {
        #expect(
            try box.shell("edit base ours; git switch -q topic; edit base theirs; git switch -q main; git merge topic")
                .status == 1)
        #expect(try box.vault("get", "base").status == 6)
        try box.shell("vault resolve base --theirs; git commit -qm merged").succeed()
        #expect(try box.get("base") == "theirs")
    }

    @Test func withoutTheDriverWritesWaitForVaultMerge() throws {
        let script =
            "git config vault.setup false; rm .git/info/attributes; edit a 1; git switch -q topic; edit b 2; git switch -q main; git merge topic"
        #expect(try box.shell(script).status == 1)
        #expect(try box.vault("set", "c", input: "3").status == 6)
        try box.shell("vault merge; git commit -qm merged; edit c 3").succeed()
        #expect(try box.vault("ls").lines == ["a", "b", "base", "c"])
    }

    /// Without the driver, git gives an older base, against which going back to the first value is no change.
    @Test func mergesThatCrossedKeepAChangeBackWithoutTheDriver() throws {
        try box.shell(
            """
            git config vault.setup false; rm .git/info/attributes; join() { git merge $1 || { vault merge; git commit -qm merged; }; }
            edit base other; git tag first; git switch -q topic; edit b 1; git tag second; join first; edit c 1
            git switch -q main; join second; edit base hunter2; join topic; vault git check
            """
        ).succeed()
        #expect(try ["base", "b", "c"].map(box.get) == ["hunter2", "1", "1"])
    }

    /// One base removed the entry and the other changed it, so it counts as it was before both, as a file would.
    @Test(arguments: [true, false]) func mergesThatCrossedOverARemovalGoBackBeforeIt(hasDriver: Bool) throws {
        if !hasDriver { try box.shell("git config vault.setup false; rm .git/info/attributes").succeed() }
        try box.shell(
            """
            join() { git merge $1 || { vault merge || true; vault resolve --all --theirs; git commit -qam merged; }; }
            edit base other; git tag first; git switch -q topic; vault rm base; git commit -qam gone; git tag second
            join first; edit base hunter2; git switch -q main; join second
            """
        ).succeed()
        let last = try box.shell("git merge topic || { vault merge; git commit -qm merged; }; vault git check")
            .succeed()
        #expect(try box.vault("has", "base").status == 3 && !last.errors.contains("in conflict"))
        try box.vault("restore", "base").succeed()
        #expect(try box.get("base") == "hunter2")
    }

    /// The topic differs from each base, but holds no more than the two together.
    @Test func aSideThatOnlyJoinedTheCrossedBasesHasNothingToDrop() throws {
        try box.shell(
            """
            edit base other; git tag first; git switch -q topic; vault set base --note why; git commit -qam note
            git tag second; vault restore base; git commit -qam back; git switch -q main; git merge topic -m merged
            vault rm base; git commit -qam gone
            git switch -qC topic second; git merge first -m merged; edit c 1
            git switch -q main; git merge topic -m merged
            """
        ).succeed()
        try box.vault("git", "check").succeed()
        #expect(try box.vault("has", "base").status == 3 && box.get("c") == "1")
    }

    /// By history alone, the join of the bases would still hold what the first of them reverted.
    @Test(arguments: ["vault rm base", "echo new | vault set base"])
    func crossedBasesAreJoinedAsGitDidEvenForAReader(change: String) throws {
        let reader = try box.shell("vault member add ci --new-key --role reader; git commit -qam ci").text
        try box.shell(
            """
            edit base other; git branch -f topic; git revert --no-edit HEAD; git tag first
            git switch -q topic; vault set base --note why; git commit -qam note
            git tag second; vault restore base; git commit -qam back; git switch -q main; git merge topic -m merged
            \(change); git commit -qam changed
            git switch -qC topic second; git merge first -m merged; edit c 1
            git switch -q main; git merge topic -m merged
            """
        ).succeed()
        try box.vault("git", "check").succeed()
        try box.vault("git", "check", with: ["VAULT_KEY": reader]).succeed()
    }

    /// Beside the second base alone, the revert is no change.
    @Test func aRevertThatIsDroppedAfterMergesCrossedIsFoundAndRepaired() throws {
        try box.shell(
            """
            edit base other; git tag first; git switch -q topic; edit b 1; git tag second
            git merge first -m merged; git revert --no-edit first
            git switch -q main; git merge second -m merged; edit c 1; git merge -s ours topic -m careless
            """
        ).succeed()
        let check = try box.vault("git", "check")
        #expect(check.status == 10 && check.text.contains("base"))
        try box.shell("vault git repair --yes; vault git check").succeed()
        #expect(try ["base", "b", "c"].map(box.get) == ["hunter2", "1", "1"])
    }

    @Test func aKeyThatIsNewerThanTheBaseOfCrossedBasesStillFindsADrop() throws {
        let reader = try box.shell(
            """
            vault member add ci --new-key --role reader >../key; cp secrets.vault ../joined.vault
            edit a 1; git tag first; git switch -q topic; cp ../joined.vault secrets.vault; edit b 1; git tag second
            join() { git merge $1 -m merged || { vault merge --yes; git commit -qm merged; }; }
            { join first; edit c 1; git switch -q main; join second; git merge -s ours topic -m careless; } >&2
            cat ../key
            """
        ).succeed().text
        let check = try box.vault("git", "check", with: ["VAULT_KEY": reader])
        #expect(check.status == 10 && check.lines.contains("  c"), "\(check.text)")
    }

    @Test func aWorktreeMergesAndSwitchingIsQuiet() throws {
        try box.shell(
            "edit a 1; git worktree add -q ../tree topic; cd ../tree; edit b 2; git merge main -m merged; vault has a"
        )
        .succeed()
        #expect(try box.shell("git switch -q --detach main~1; vault ls").succeed().errors == "")
    }

    @Test func diffsNameWhatChangedAndNoValue() throws {
        try box.shell("edit other untouched; vault set base --field user=hunter3 --note hunter4").succeed()
        let changes = try box.shell("git diff").lines.dropFirst(4).filter { $0.hasPrefix("+") || $0.hasPrefix("-") }
        #expect(changes.map { $0.split(separator: " #")[0] } == ["+base: user", "+base: (note)"])
        let log = try box.shell("git commit -qam more; git log -p").text
        #expect(log.contains("+other: value") && !log.contains("hunter") && !log.contains("untouched"))
        #expect(try box.shell("git log -p", with: ["VAULT_KEY": nil]).succeed().text.contains("not shown"))
    }

    @Test func aMergeNeverUndoesARemoval() throws {
        let key = try box.shell("vault member add ci --new-key --role writer; git commit -qam ci; git branch -f topic")
            .text
        try box.shell(
            """
            git switch -q topic; edit b 2; git switch -q main; vault member rm ci; git commit -qam gone
            if git merge topic; then exit 1; fi; vault merge --yes; git commit -qm merged; vault has b
            """
        ).succeed()
        #expect(try box.vault("ls", with: ["VAULT_KEY": key]).status == 4)
    }

    @Test func theDriversWorkUnderAnotherNameAndAnAwkwardPath() throws {
        try box.shell(
            """
            mkdir "../it's 100%A" 'my [dir]'; cp ../bin/vault "../it's 100%A/r2vault"; export VAULT_FILE='my [dir]/密 "x".vault'
            vault init; git add .; edit z 0; "../it's 100%A/r2vault" git setup; git switch -qc side; edit b 2
            git switch -q main; edit a 1; git merge side -m merged; vault has b; git log -p | grep '+b: value'
            """
        ).succeed()
        #expect(try box.shell("git config merge.vault.driver").text.contains("r2vault"))
    }
}
