import TestSupport
import Testing
import VaultSystem

/// What a command could leave behind for git, direnv or a later run.
@Suite(.enabled(if: Project.isLinux)) struct GuardedFileTests {
    private let box: Sandbox

    init() throws { box = try Sandbox.forConfinement() }

    /// Those of `probes` that succeed in one sandbox.
    private func reached(_ probes: [String], _ options: [String] = [], as user: [String] = []) throws -> [String] {
        let script = probes.enumerated().map { "if (\($1)) >/dev/null 2>&1; then echo \($0); fi" }
        let outcome = try box.run(user + Sandbox.confining(script.joined(separator: "\n"), options)).succeed()
        return outcome.lines.compactMap { Int($0) }.map { probes[$0] }
    }

    @Test func anEnvFileSeesOnlyTheVariablesThatPass() throws {
        try box.write("app.conf", "X=${CI_TOKEN:-none}\nY=${USER}\nCI_TOKEN\n")
        let (script, parent) = ("echo $X $Y $CI_TOKEN", ["CI_TOKEN": "made-up"])
        #expect(try box.confined(script, "--env-file", "app.conf", with: parent).text == "none tester\n")
        let passed = try box.confined(script, "--env-file", "app.conf", "--pass", "CI_TOKEN", with: parent)
        #expect(passed.text == "made-up tester made-up\n")
    }

    @Test(arguments: [false, true])
    func gitsConfigAndHooksAreReadOnlyByEveryRoute(asOrdinaryUser: Bool) throws {
        try box.write(box.home + "/.gitconfig", "[core] hooksPath = ~/../work/users-hooks\n")
        try box.write(
            "shared",
            "[includeIf \"onbranch:a]\\\"\"]\r\n\tPATH = \"conf #1\"/la\\\nter ; note\n[includeIf \"onbranch:b\"]path=shared\n"
        )
        try box.shell(
            """
            git init -q .; touch hook.sh; ln -s ../../hook.sh .git/hooks/pre-push; ln -s ../../gone .git/hooks/pre-rebase
            git config core.hooksPath new/hooks; git config extensions.worktreeConfig true
            git config include.path ../shared; git init -q --separate-git-dir "$PWD/store" apart; rm store/HEAD
            git init -q --bare remote
            """
        ).succeed()
        let user = asOrdinaryUser ? try box.becomeOrdinaryUser() : []
        let files = [
            "hook.sh", "gone", "new/hooks/pre-commit", "users-hooks/pre-commit", ".git/config.worktree", "shared",
            "conf #1/later", ".git/commondir", "store/config", "store/commondir", "remote/hooks/update",
        ]
        let changes = files.map { "mkdir -p \"$(dirname '\($0)')\" && : >>'\($0)'" }
        let moves = ["new", "conf #1", ".git/commondir", "store"].map { "mv '\($0)' moved" }
        let work = "echo new >file && git add file && git commit -qm new"
        #expect(try reached(changes + moves + [work], as: user) == [work])
        #expect(!Path.exists(box.path(".git/commondir")))
    }

    @Test func oneSandboxDoesNotTakeAwayAnothersGuard() throws {
        try box.shell("git init -q .").succeed()
        let script = "touch started; until [ -e go ]; do sleep 0.05; done; ! echo ../x >.git/commondir"
        let first = try box.start(Sandbox.confining(script))
        try box.waitUntil("the first has started") { Path.exists(box.path("started")) }
        let second = try box.confined("true")
        let top = try box.shell("git rev-parse --show-toplevel; touch go")
        try first.finish().succeed()
        #expect(second.status == 0 && top.text == box.work + "\n" && !Path.exists(box.path(".git/commondir")))
    }

    @Test func submodulesAndLinkedWorkTreesStillWork() throws {
        try box.shell(
            """
            git init -q ../lib; git -C ../lib commit -qm first --allow-empty; git init -q .
            git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm first; git worktree add -q side
            """
        ).succeed()
        let work = ["lib", "side", "."].map {
            "cd \($0) && touch new && git add -u && git add new && git commit -qm new"
        }
        let changes = ["modules/lib/commondir", "modules/lib/config", "worktrees/side/commondir"].map {
            ": >>.git/" + $0
        }
        #expect(try reached(work + changes) == work)
        #expect(try box.confined("true").errors == "")
    }

    @Test(arguments: ["vault.yaml", "secrets.vault", ".envrc", ".git/hooks", ".git/config", ".git"])
    func aLinkThatCouldBeReplacedIsRefused(name: String) throws {
        try box.shell("git init -q .; touch \(name); mv \(name) real; ln -s \"$PWD/real\" \(name)").succeed()
        let outcome = try box.confined("touch started")
        #expect(outcome.status == 1 && outcome.errors.contains("/\(name) cannot be kept read-only"))
        #expect(!Path.exists(box.path("started")))
    }

    @Test(arguments: [("core.hooksPath .", "own folder"), ("core.worktree ../../home", "core.worktree")])
    func aLayoutThatCannotBeGuardedIsRefused(setting: String, cause: String) throws {
        try box.shell("git init -q .; git config " + setting).succeed()
        let outcome = try box.confined("true")
        #expect(outcome.status == 1 && outcome.errors.contains(cause))
    }

    @Test func everyFolderThatIsNamedIsGuarded() throws {
        for name in [".env", "vault.yaml", "notes"] { try box.write("\(box.home)/code/app/\(name)", "# made up\n") }
        try box.shell("git init -q ~/code/app").succeed()
        let changes = ["notes", "vault.yaml", ".git/config", ".git/hooks/pre-commit"].map { ": >>~/code/app/" + $0 }
        let reads = ["notes", ".env"].map { "grep . ~/code/app/" + $0 }
        for folder in [box.home, box.home + "/code"] {
            #expect(try reached(changes + reads, ["--write", folder]) == [changes[0], reads[0]])
        }
        #expect(try reached(changes + reads, ["--read", box.home + "/code"]) == [reads[0]])
        #expect(try box.confined("true", "--read", box.home).errors.contains("too wide to search"))
    }

    @Test func whatIsNewAndSteersProgramsOutsideIsNamed() throws {
        let plant =
            "mkdir sub; touch sub/{vault.yaml,secrets.vault,.envrc,plain}; git init -q .; git init -q --bare bare"
        let said = try box.confined(plant).succeed().errors
        for name in ["sub/vault.yaml", "sub/secrets.vault", "sub/.envrc", ".git", "bare"] {
            #expect(said.contains("\(box.work)/\(name)\""))
        }
        #expect(try !said.contains("plain") && box.confined("true").errors == "")
    }

    @Test func copiesOfEnvFilesAreHiddenToo() throws {
        let hidden = [".env~", "#.env#", ".env copy", ".env2", ".ENV", ".envrc.local", "..env.swp", "prod.env.bak"]
        let shown = ["app.env.ts", ".env.example~", "my.environment"]
        for name in hidden + shown { try box.write(name, "A=made-up\n") }
        #expect(try reached((hidden + shown).map { "grep . '\($0)'" }) == shown.map { "grep . '\($0)'" })
    }
}
