import TestSupport
import Testing
import VaultSystem

/// A member pulls a removal, in each kind of repository, and writes to a copy from before it.
struct RemovalCase {
    enum Repository: CaseIterable { case plain, partial, treeless, worktree, sha256, reftable }
    enum Undoing: CaseIterable { case revert, olderBranch }

    let owner: Sandbox
    let colleague: Sandbox
    let leaver: String

    /// The vault lies in `app/`. `git` is the folder of the git to use, if not the system's.
    init(_ repository: Repository, _ undoing: Undoing, git: String? = nil) throws {
        (owner, colleague) = (try Sandbox(), try Sandbox())
        for box in [owner, colleague] {
            try box.addGitShortcuts()
            if let git { try box.shell("ln -s '\(git)/git' ../bin/git").succeed() }
        }
        let key = try colleague.vault("pubkey").succeed().text.trimmed
        leaver = try owner.shell(
            """
            git init -qb main \(repository == .sha256 ? "--object-format=sha256" : ""); git config uploadpack.allowFilter true
            mkdir app; cd app; vault init secrets.vault >&2; vault member add colleague \(key) --role writer >&2
            vault member add leaver --new-key; git add .; for n in $(seq 10); do edit k $n; done
            """
        ).succeed().text.trimmed
        colleague.variables["VAULT_ID"] = try owner.shell("cd app; vault info --json").json(VaultInfo.self).id
        let options: [Repository: String] = [
            .partial: "--filter=blob:none", .treeless: "--filter=tree:0", .reftable: "--ref-format=reftable",
        ]
        let clone = "git clone -q \(options[repository] ?? "") 'file://\(owner.work)'"
        let linked =
            "\(clone) ../first; git -C ../first switch -q --detach; git -C ../first worktree add -q \"$PWD\" main"
        try colleague.shell((repository == .worktree ? linked : clone + " .") + "; git branch old").succeed()
        try owner.shell("cd app; vault member rm leaver; save" + (undoing == .revert ? "; git revert HEAD" : ""))
            .succeed()
        try colleague.shell("git pull -q" + (undoing == .olderBranch ? "; git switch -q old" : "")).succeed()
    }

    /// Runs `command` as git runs a hook or an alias, with its variables set.
    func throughAlias(_ command: String) throws -> Outcome {
        try colleague.run(["git", "-c", "alias.it=!cd app && " + command, "it"])
    }

    func leaverReads() throws -> Bool {
        try colleague.shell("cd app; vault ls", with: ["VAULT_KEY": leaver]).status != 4
    }

    func expectShutOut(after undoing: Undoing) throws {
        #expect(try throughAlias("vault scan --staged && vault get k").succeed().errors == "")
        #expect(try leaverReads())
        #expect(try throughAlias("vault git check").status == (undoing == .revert ? 10 : 0))
        #expect(try throughAlias("vault log k").succeed().lines.count == 10)
        let revision = try throughAlias("vault info --json").json(VaultInfo.self).revision
        #expect(try throughAlias("echo 1 | vault set later").succeed().errors.contains("'leaver'"))
        #expect(try !leaverReads() && throughAlias("vault info --json").json(VaultInfo.self).revision == revision + 1)
        #expect(try throughAlias("vault git diff").succeed().text.contains("later"))
    }
}

@Suite struct RemovedMemberTests {
    @Test(arguments: RemovalCase.Repository.allCases.dropLast(), RemovalCase.Undoing.allCases)
    func theLeaverCannotReadTheNextWrite(repository: RemovalCase.Repository, undoing: RemovalCase.Undoing) throws {
        try RemovalCase(repository, undoing).expectShutOut(after: undoing)
    }

    @Test(arguments: [
        (RemovalCase.Repository.partial, "git remote set-url origin /nowhere;"),
        (.plain, "export GIT_TEST_ASSUME_DIFFERENT_OWNER=1;"), (.plain, "export PATH=\"$HOME/../bin\";"),
        (.plain, "rm .git/objects/$(git rev-parse HEAD~:app/secrets.vault | sed 's|..|&/|');"),
    ])
    func aWriteIsRefusedWhereGitCannotAnswer(repository: RemovalCase.Repository, fault: String) throws {
        let box = try RemovalCase(repository, .revert).colleague
        let before = try box.read("app/secrets.vault")
        let script = """
            \(fault) cd app; vault get k; for command in 'set later --generate' 'git check' 'git diff HEAD~ HEAD' log; do
            vault $command || echo " $?"; done
            """
        let outcome = try box.shell(script).succeed()
        #expect(try outcome.lines == ["10 7", " 1", " 1", " 1"] && box.read("app/secrets.vault") == before)
        #expect(outcome.errors.contains("VAULT_GIT=off") && !outcome.errors.contains("fsck"))
        try box.shell("cd app; VAULT_GIT=off GIT_TEST_ASSUME_DIFFERENT_OWNER=1 vault set later --generate").succeed()
    }

    @Test func someoneAloneInTheirVaultNeedsNoAnswer() throws {
        try Sandbox.withRepository().shell("GIT_TEST_ASSUME_DIFFERENT_OWNER=1 vault set a --generate").succeed()
    }

    @Test func aReadStartsNoGit() throws {
        let box = try RemovalCase(.plain, .revert).colleague
        let reads = "vault get k; vault has k; vault ls; vault run K=k -- true; vault env K=k; vault history k"
        #expect(try box.shell("cd app; export GIT_TRACE2='\(box.root)/trace'; " + reads).succeed().errors == "")
        #expect(try !box.list("..").contains("trace"))
    }

    @Test func aMachineThatCanRememberNothingIsBoundToo() throws {
        let removal = try RemovalCase(.plain, .revert)
        try removal.colleague.shell("cd app; XDG_STATE_HOME=/dev/null/state vault set later --generate").succeed()
        #expect(try !removal.leaverReads())
    }
}

/// The same under conda-forge's git, which is much newer than Debian's.
@Suite(.enabled(if: Project.runsInterop))
struct RemovedMemberInteropTests {
    @Test(arguments: RemovalCase.Repository.allCases, RemovalCase.Undoing.allCases)
    func theLeaverCannotReadTheNextWrite(repository: RemovalCase.Repository, undoing: RemovalCase.Undoing) throws {
        try RemovalCase(repository, undoing, git: Project.root + "/.build/tools/git/bin").expectShutOut(after: undoing)
    }
}
