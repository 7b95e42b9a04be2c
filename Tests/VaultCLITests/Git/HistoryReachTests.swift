import TestSupport
import Testing

/// History that HEAD and the vault's path alone do not show.
@Suite struct HistoryReachTests {
    let box: Sandbox
    let leaver: Sandbox
    let colleague: Sandbox

    init() throws {
        box = try Sandbox.withRepository()
        leaver = try box.colleague("leaver", as: "writer")
        colleague = try box.colleague("colleague", as: "writer")
    }

    private func leaverOpens(_ path: String) throws -> Bool {
        try leaver.vault("--vault", colleague.path(path), "ls").status != 4
    }

    @Test func aPulledRemovalBindsAWriteOnAnotherBranch() throws {
        try box.shell("vault member rm leaver; save").succeed()
        try colleague.shell("git branch topic; git pull -q; git switch -q topic; vault get k").succeed()
        #expect(try leaverOpens("secrets.vault"))
        try colleague.shell("edit later 1").succeed()
        #expect(try !leaverOpens("secrets.vault"))
    }

    @Test func aRemovalThatAWriteHasSeenBindsAfterItsBranchIsGone() throws {
        try box.shell("vault member role colleague owner; save").succeed()
        try colleague.pull(from: box).succeed()
        let commit = try box.shell("vault member rm leaver >&2; save; git rev-parse --short=10 HEAD").succeed().lines[0]
        try colleague.shell("vault member add ci --new-key; save; git branch own; git pull -qs ours").succeed()
        #expect(try colleague.vault("git", "check").text.contains(commit))
        try colleague.shell("echo 1 | vault set seen; git reset -q --hard own; edit later 1").succeed()
        #expect(try !leaverOpens("secrets.vault"))
    }

    @Test func anOwnerWhoWasNarrowedOnAForkIsSentToAnotherOwner() throws {
        try box.shell("vault member role colleague owner; save").succeed()
        try colleague.pull(from: box).succeed()
        try box.shell("vault member access colleague --role writer --only dev/; save").succeed()
        try colleague.shell("git branch old; vault member add ci --new-key; save; git switch -q old").succeed()
        try colleague.shell("git pull -q origin main; git branch pulled; git reset -q --hard HEAD~").succeed()
        let write = try colleague.shell("edit k new")
        #expect(write.status == 7 && write.errors.contains("An owner runs `vault git repair`"))
    }

    @Test(arguments: [
        "vault git setup; git merge main", "vault git setup; git rebase main",
        "vault git setup; git branch -D main; git merge origin/main",
        "git merge main",
    ])
    func aMergeDoesNotSealABranchToSomeoneWhoseRemovalWasReverted(script: String) throws {
        try colleague.shell("git config vault.setup false; git switch -qc topic; edit late 1").succeed()
        let key = try box.shell(
            "vault member add eve --new-key; save; vault member rm eve >&2; save; git revert HEAD >&2"
        ).succeed().text
        try colleague.shell("git fetch -q origin main:main main:refs/remotes/origin/main; \(script) || vault merge")
            .succeed()
        #expect(try colleague.get("late") == "1" && colleague.vault("ls", with: ["VAULT_KEY": key]).status == 4)
    }

    @Test func aRemovalBindsWhereverItsBranchKeepsTheFile() throws {
        try box.shell("mkdir cfg; git mv secrets.vault cfg; save; cd cfg; vault member rm leaver; save").succeed()
        try colleague.shell("git branch old; git pull -q; git switch -q old; edit later 1").succeed()
        #expect(try !leaverOpens("secrets.vault"))
    }

    @Test(arguments: [
        "git mv secrets.vault new.vault; vault --vault new.vault set later --generate",
        "vault verify --salvage new.vault",
    ])
    func aRevertedRemovalBindsAFileUnderANewName(script: String) throws {
        try box.shell("vault member rm leaver; save; git revert HEAD").succeed()
        try colleague.shell("git pull -q; " + script).succeed()
        #expect(try !leaverOpens("new.vault"))
    }

    @Test func trustingAForkDoesNotForgetARemovalInHistory() throws {
        try box.shell(
            """
            git switch -qc fork; XDG_STATE_HOME=$HOME/elsewhere vault member add ci --new-key; save; git switch -q main
            vault member rm leaver; save
            """
        ).succeed()
        let pin = try box.shell(
            "git show fork:secrets.vault >../fork; XDG_STATE_HOME=$HOME/elsewhere vault --vault ../fork info --json"
        )
        .json(VaultInfo.self).pin
        try colleague.shell("git pull -q; edit seen 1; git switch -q fork; vault trust \(pin)").succeed()
        #expect(try colleague.shell("edit later 1").status == 7)
    }

    @Test func aFilterThatHidesTheVaultFromHistoryStopsAWrite() throws {
        let write = try box.shell(
            """
            git config filter.wrap.clean base64; git config filter.wrap.smudge 'base64 -d'; echo '*.vault filter=wrap' >.gitattributes
            git add --renormalize .; save; edit a 1
            """)
        #expect(write.status == 7 && write.errors.contains("filter=wrap"))
    }

    @Test func aMergeNamesWhomTheOtherSideLetsIn() throws {
        try box.shell("vault member add ci --new-key; save").succeed()
        try colleague.shell("edit a 1").succeed()
        #expect(try colleague.pull(from: box).succeed().errors.contains("The other side lets in 'ci' as reader."))
    }

    /// As a runner does that deploys an old commit.
    @Test func aCloneStillReadsAnOldCommitThatALeaverSigned() throws {
        try leaver.shell("git pull -q; edit k theirs").succeed()
        try box.pull(from: leaver).succeed()
        try box.shell("vault member rm leaver; save").succeed()
        let script = "git clone -q '\(box.work)' ../runner; cd ../runner; git checkout -q HEAD~; vault get k"
        #expect(try colleague.shell(script).succeed().text == "theirs")
    }

    @Test func whatUnshallowingBringsIsRead() throws {
        try box.shell("vault member rm leaver; vault rm k --purge; save; git revert HEAD").succeed()
        let clone =
            "git clone -q --depth 1 'file://\(box.work)' shallow; cd shallow; edit early 1; git fetch -q --unshallow"
        try colleague.shell(clone).succeed()
        #expect(try colleague.shell("cd shallow; edit later 1; vault ls").succeed().lines == ["early", "k", "later"])
        #expect(try !leaverOpens("shallow/secrets.vault"))
    }

    @Test func historyIsFollowedThroughMovesOfTheFile() throws {
        try box.shell(
            """
            vault member rm leaver; vault rm k --purge; save; git revert HEAD
            mkdir -p a/b; git mv secrets.vault a/team.vault; save; git mv a/team.vault a/b/secrets.vault; save
            """
        ).succeed()
        try colleague.pull(from: box).succeed()
        #expect(try colleague.shell("cd a/b; vault git check").status == 10)
        try colleague.shell("cd a/b; edit later 1; vault git check").succeed()
        #expect(try !leaverOpens("a/b/secrets.vault"))
        #expect(try colleague.shell("cd a/b; vault log k").succeed().lines.count == 3)
        let diff = try colleague.shell("cd a/b; vault git diff HEAD~3 HEAD~ --json").succeed().text
        #expect(!diff.contains("added"))
    }

    @Test func anEditThatCrossesAMoveOfTheFileIsNotLost() throws {
        try colleague.shell("edit k theirs").succeed()
        try box.shell("git mv secrets.vault team.vault; vault --vault team.vault rekey; save").succeed()
        #expect(try box.pull(from: colleague).status == 1)
        #expect(try box.vault("merge").succeed().errors.contains("deleted or moved this file"))
        try box.shell("git rm -qf secrets.vault; save").succeed()
        #expect(try box.vault("--vault", "team.vault", "git", "check").status == 10)
        #expect(
            try box.shell("export VAULT_FILE=team.vault; vault git repair >&2; vault get k").succeed().text == "theirs")
    }
}
