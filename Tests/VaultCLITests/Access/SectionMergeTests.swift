import TestSupport
import Testing

@Suite struct SectionMergeTests {
    @Test(arguments: Parting.allCases)
    func aGitMergeLosesNothing(parting: Parting) throws { try parting.play(in: Exchange(by: .merge)) }

    @Test(arguments: Parting.allCases)
    func aRebaseLosesNothing(parting: Parting) throws { try parting.play(in: Exchange(by: .rebase)) }

    @Test(arguments: Parting.allCases)
    func aSyncLosesNothing(parting: Parting) throws {
        let store = try StandInStore()
        try withExtendedLifetime(store) { try parting.play(in: Exchange(by: .sync(endpoint: store.endpoint))) }
    }

    @Test func aSectionThatBothSidesChangedWaitsForOneOfItsWriters() throws {
        let owner = try Sandbox.withVault()
        try owner.fillForTeam()
        let prod = try owner.join("prod", only: "prod/=writer")
        let dev = try owner.join("dev", only: "dev/=writer")
        try owner.send(to: prod)
        try owner.put("prod/a", "1")
        try prod.put("prod/b", "2")
        try dev.put("dev/c", "3")
        try dev.merge(from: owner).succeed()

        let before = try dev.read("secrets.vault")
        let stopped = try dev.merge(from: prod)
        #expect(try stopped.status == 7 && dev.vaultIs(before))
        #expect(
            stopped.errors.contains("prod/") && stopped.errors.contains("'tester'") && stopped.errors.contains("'prod'")
        )
        try prod.merge(from: dev).succeed()
        try dev.merge(from: prod).succeed()
        try dev.send(to: owner)
        #expect(try ["prod/a", "prod/b", "dev/c"].map(owner.get) == ["1", "2", "3"])
    }

    /// A lineage names 64 copies. Past that, git's base or the last synced copy shows which side is newer.
    @Test func aLongAbsenceStillMerges() throws {
        let store = try StandInStore()
        for team in try [Exchange(by: .merge), Exchange(by: .sync(endpoint: store.endpoint))] {
            let dev = try team.join("dev", "dev/")
            try team.edit("dev/db", on: dev)
            try team.owner.shell("for n in $(seq 66); do vault set prod/db --generate; done").succeed()
            try team.edit("prod/db", on: team.owner)
            for box in [team.owner, dev] { try team.share(box).succeed() }
            #expect(try team.edited() == ["dev/db", "prod/db"])
        }
        withExtendedLifetime(store) {}
    }

    @Test func anOlderSectionThatAnotherFoldersWriterCommitsIsFound() throws {
        let team = try Exchange(by: .merge)
        let dev = try team.join("dev", "dev/")
        try team.edit("prod/db", on: team.owner)
        for box in [team.owner, dev] { try team.share(box).succeed() }
        try dev.shell("git checkout -q HEAD~ -- secrets.vault").succeed()
        for name in ["dev/a", "dev/b"] { try team.edit(name, on: dev) }
        for box in [dev, team.owner] { try team.share(box).succeed() }
        #expect(try team.owner.vault("set", "dev/a", "--note", "n").errors.contains("git repair"))
        #expect(try team.owner.vault("git", "check").status == 10)
        try team.owner.vault("git", "repair").succeed()
        #expect(try team.edited() == ["dev/a", "dev/b", "prod/db"])
    }

    @Test(arguments: [false, true])
    func aWritersRevertInAnotherFolderIsPulled(isRead: Bool) throws {
        let team = try Exchange(by: .merge)
        let dev = try isRead ? team.join("dev", "dev/", "prod/=reader") : team.join("dev", "dev/")
        try team.edit("prod/db", on: team.owner)
        for box in [team.owner, dev] { try team.share(box).succeed() }
        try team.edit("dev/a", on: dev)
        try team.owner.shell("git revert --no-edit HEAD").succeed()
        for box in [team.owner, dev, team.owner] { try team.share(box).succeed() }
        #expect(try team.edited() == ["dev/a"] && team.owner.vault("git", "check").status == 0)
    }

    @Test func withoutTheDriverSuchARevertIsNotTakenForMerged() throws {
        let box = try Sandbox.withRepository()
        let dev = try box.colleague("dev", as: "writer", "--only", "dev/")
        try box.shell("edit k BAD").succeed()
        try dev.shell("git config vault.setup false; git pull -q; edit dev/a 1").succeed()
        try box.shell("git revert HEAD").succeed()
        #expect(try dev.pull(from: box).status == 1)
        try dev.shell("vault merge; save").succeed()
        try box.pull(from: dev).succeed()
        #expect(try box.get("k") == "good" && box.vault("git", "check").status == 0)
    }

    @Test(arguments: ["vault git setup; git merge origin/topic", "git merge origin/topic || vault merge"])
    func aMergeNamesWhatTheKeyCannotSeeInTheBase(script: String) throws {
        let box = try Sandbox.withRepository()
        let dev = try box.colleague("dev", as: "writer", "--only", "dev/")
        try box.shell(
            """
            edit k BAD; git branch topic; vault member access dev --all --role writer --yes; save; edit dev/a 1
            git switch -q topic; git revert HEAD; vault member add ci --new-key --yes; save; git switch -q main
            """
        ).succeed()
        let merge = try dev.shell("git pull -q; " + script).succeed()
        #expect(merge.errors.contains("a revert may not have held:\n  k\n") && !merge.errors.contains("dev/a"))
        #expect(try !box.shell("git merge topic").succeed().errors.contains("may not have held"))
        #expect(try box.get("k") == "good")
    }

    /// The picked commit has newer members, so the pick is built on its pages.
    @Test func aPickDoesNotPassForTheCopyThatItCameFrom() throws {
        let box = try Sandbox.withRepository()
        let dev = try box.colleague("dev", as: "writer", "--only", "dev/")
        try box.shell(
            """
            vault member add leaver --new-key; save; git branch old; vault member rm leaver; edit k new; edit dev/a 1
            git switch -q old; git cherry-pick main || { vault merge --yes; save; }; git switch -q main
            """
        ).succeed()
        #expect(
            try dev.shell("vault git setup; git pull -q; git merge origin/old").errors.contains(
                "needs someone who writes '/'"))
        try box.shell("git merge old").succeed()
        #expect(try box.get("k") == "new")
    }

    @Test func aRevertInAClosedFolderWaitsForOneOfItsWriters() throws {
        let team = try Exchange(by: .merge)
        let dev = try team.join("dev", "dev/")
        for name in ["prod/db", "prod/new"] { try team.edit(name, on: team.owner) }
        for box in [team.owner, dev] { try team.share(box).succeed() }
        #expect(try dev.shell("git revert -n HEAD~").status == 1)
        let merge = try dev.vault("merge")
        #expect(merge.status == 7 && merge.errors.contains("needs someone who writes"))
    }

    @Test(arguments: [["--purge"], []])
    func aRemovalThatCrossesAMoveToAnotherFolderIsWarnedOf(options: [String]) throws {
        let owner = try Sandbox.withVault()
        try owner.fillForTeam()
        let prod = try owner.join("prod", only: "prod/=writer")
        try prod.run(["vault", "rm", "prod/db"] + options).succeed()
        try owner.vault("mv", "prod/db", "dev/copy").succeed()
        #expect(try owner.merge(from: prod).succeed().errors.contains("erased or moved values of 'prod/db'"))
        #expect(try owner.get("dev/copy") == "first value of prod/db")
    }

    @Test func anEditThatCrossesAMoveToAnotherFolderIsShownAndKept() throws {
        let owner = try Sandbox.withVault()
        try owner.fillForTeam()
        let prod = try owner.join("prod", only: "prod/=writer")
        try prod.put("prod/db", "edited")
        try owner.vault("mv", "prod/db", "dev/copy").succeed()
        #expect(try owner.merge(from: prod).status == 6)
        #expect(try owner.vault("resolve").lines.map { $0.split(separator: " ").last } == ["moved", "changed"])
        #expect(try owner.vault("resolve").errors.contains("seems to have moved to 'dev/copy'"))
        try owner.shell("vault resolve prod/db --ours; vault restore prod/db").succeed()
        #expect(try owner.get("prod/db") == "edited")
    }

    @Test func resolvingAllLeavesWhatTheMemberOnlyReads() throws {
        let owner = try Sandbox.withVault()
        try owner.fillForTeam()
        let dev = try owner.join("dev", only: "dev/=writer", "prod/")
        try owner.shell(
            """
            cp secrets.vault other.vault
            for name in dev/db prod/db; do vault set $name --generate; vault --vault other.vault set $name --generate; done
            vault merge other.vault || true
            """
        ).succeed()
        try owner.send(to: dev)
        #expect(try dev.vault("resolve", "--all", "--ours").succeed().errors.contains("1 conflict left"))
        #expect(try dev.vault("resolve", "--all", "--ours").status == 7)
    }

    @Test func aConflictShowsWhichSideIsProtected() throws {
        let owner = try Sandbox.withVault()
        try owner.fillForTeam()
        let prod = try owner.join("prod", only: "prod/=writer")
        try prod.put("prod/db", "edited")
        try owner.shell("VAULT_PROTECT_PASSPHRASE=made-up vault set prod/db --protect </dev/null").succeed()
        #expect(try owner.merge(from: prod).status == 6)
        #expect(try owner.vault("resolve").lines.map { $0.split(separator: " ").last } == ["protected", "changed"])
        #expect(try owner.vault("history", "prod/db").lines.count { $0.contains("protected") } == 1)
        #expect(try owner.vault("resolve", "prod/db", "--theirs").succeed().errors.contains("keeps it readable"))
    }

    @Test(arguments: ["dev/,prod/", "dev/=writer,prod/"])
    func aListOfFoldersIsNotTakenForOne(list: String) throws {
        #expect(try Sandbox.withVault().vault("member", "add", "ben", "--new-key", "--only", list).status == 2)
    }

    @Test func aReviewShowsOnlyThatAClosedFolderChanged() throws {
        let team = try Exchange(by: .merge)
        let dev = try team.join("dev", "dev/")
        _ = try team.join("prod", "prod/")
        try team.share(dev).succeed()
        for name in ["dev/new", "prod/hidden"] { try team.edit(name, on: team.owner) }
        for box in [team.owner, dev] { try team.share(box).succeed() }
        for command in ["vault git diff HEAD~2..HEAD", "vault git diff HEAD~2..HEAD --markdown", "git diff HEAD~2"] {
            let shown = try dev.shell(command).succeed().text
            #expect(shown.contains("dev/new") && shown.contains("prod/") && !shown.contains("hidden"), "\(command)")
        }
        #expect(try dev.vault("git", "diff", "HEAD~").succeed().text.contains("something in prod/ changed"))
        let log = try dev.vault("log").succeed().text
        #expect(log.contains("dev/new") && !log.contains("hidden"))
    }
}

@Suite(.enabled(if: Project.runsInterop), .serialized)
struct SectionSyncInteropTests {
    @Test(arguments: Parting.allCases)
    func aSyncThroughMinIOLosesNothing(parting: Parting) throws {
        let minio = try MinIO()
        try withExtendedLifetime(minio) { try parting.play(in: Exchange(by: .sync(endpoint: minio.endpoint))) }
    }
}
