import TestSupport
import Testing
import VaultSystem

/// Each probe must succeed under a plain `run`, so that its failure within the walls means something.
@Suite(.enabled(if: Project.isLinux)) struct WallTests {
    private let box: Sandbox

    init() throws {
        box = try Sandbox.forConfinement()
        try box.write(box.home + "/.config/vault/key", box.variables.removeValue(forKey: "VAULT_KEY") ?? "")
        try box.shell("chmod 600 ~/.config/vault/key").succeed()
    }

    private func expectWalledOff(
        _ probes: [String], _ options: [String] = [], as user: [String] = [], with: [String: String?] = [:],
        sourceLocation: SourceLocation = #_sourceLocation
    ) throws {
        for probe in probes {
            let script = "if (\(probe)) >/dev/null 2>&1; then echo reached; else echo walled; fi"
            let inside = try box.run(user + Sandbox.confining(script, options), with: with)
            #expect(inside.text == "walled\n", "\(probe): \(inside.errors)", sourceLocation: sourceLocation)
            let outside = try box.run(user + ["vault", "run", "dev/", "--", "bash", "-c", script], with: with)
            #expect(outside.text == "reached\n", "\(probe): \(outside.errors)", sourceLocation: sourceLocation)
        }
    }

    @Test(arguments: [false, true], [[], ["--write", "../home"], ["--read", ".."]])
    func theKeyAndLocalStateAreOutOfReach(asOrdinaryUser: Bool, options: [String]) throws {
        try box.vault("set", "mine", "--local", input: "personal").succeed()
        try box.write(box.home + "/.ssh/id_ed25519", "made up")
        let probes = [
            "grep vaultsk ~/.config/vault/key", "vault get dev/MODE", "ls ~/.local/state/vault/paths",
            "ls ~/.local/share/vault/*", "cat ~/.ssh/id_ed25519", "mv ~/.config ~/moved && mv ~/moved ~/.config",
        ]
        try expectWalledOff(probes, options, as: asOrdinaryUser ? box.becomeOrdinaryUser() : [])
    }

    @Test(arguments: [false, true])
    func theAgentsAreOutOfReachEvenInAFolderThatIsShown(asOrdinaryUser: Bool) throws {
        let user = asOrdinaryUser ? try box.becomeOrdinaryUser() : []
        try box.run(user + ["vault", "unlock", "--key-file", box.home + "/.config/vault/key"]).succeed()
        defer { _ = try? box.run(user + ["vault", "lock"]) }
        try Path.remove(box.home + "/.config/vault/key")
        let socket = box.home + "/ssh.socket"
        let agent = try box.start(user + ["ssh-agent", "-D", "-a", socket])
        defer {
            agent.send(signal: 15)
            _ = try? agent.finish()
        }
        try box.waitUntil("ssh-agent listens") { Path.exists(socket) }
        let probes = ["vault get dev/MODE", "ssh-add -l | grep 'no identities'"]
        for options in [[], ["--read", box.home]] {
            try expectWalledOff(
                probes, options + ["--pass", "SSH_AUTH_SOCK"], as: user, with: ["SSH_AUTH_SOCK": socket])
        }
    }

    @Test(arguments: [false, true])
    func theKeyringsAreOutOfReach(asOrdinaryUser: Bool) throws {
        let user = asOrdinaryUser ? try box.becomeOrdinaryUser() : []
        try box.write(
            box.root + "/session",
            """
            keyctl add user made-up value @s >/dev/null
            exec dbus-run-session -- "$@"
            """)
        try box.shell("chmod 644 ../session").succeed()
        let probes = [
            "keyctl print %user:made-up",
            "dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetId",
        ]
        let session = user + ["keyctl", "session", "-", "sh", "../session"]
        try expectWalledOff(probes, ["--pass", "DBUS_SESSION_BUS_ADDRESS", "--read", "/tmp"], as: session)
    }

    @Test(arguments: [false, true])
    func theParentAndTheNetworkAreOutOfReach(asOrdinaryUser: Bool) throws {
        let server = try LoopbackServer { _ in LoopbackServer.Reply(200) }
        let user = asOrdinaryUser ? try box.becomeOrdinaryUser() : []
        let parent = user + ["bash", "-c", #"exec 9<~/.config/vault/key; "$@"; exit"#, "parent"]
        let probes = [
            "printenv PARENTS_OWN",
            "grep -s PARENTS_OWN /proc/[0-9]*/environ | grep . || grep -qs PARENTS_OWN /proc/$PPID/environ",
            "grep vaultsk <&9", "curl -f \(server.endpoint)", "echo >/dev/tcp/127.0.0.1/\(server.port)",
        ]
        try expectWalledOff(probes, as: parent, with: ["PARENTS_OWN": "made-up"])
        #expect(try box.confined("tail -n +3 /proc/net/dev | grep -c ' lo:'; tail -n +2 /proc/net/route").text == "1\n")
    }

    @Test(arguments: [false, true])
    func whatDecidesTheNextRunCannotBeChanged(asOrdinaryUser: Bool) throws {
        let files = ["vault.yaml", ".envrc", "api/vault.yaml", "tools/hooks/pre-commit"]
        for name in files { try box.write(name, "# made up\n") }
        try box.shell("git init -q .; git config core.hooksPath tools/hooks").succeed()
        let user = asOrdinaryUser ? try box.becomeOrdinaryUser() : []
        let changes = (files + ["secrets.vault", ".git/config", ".git/hooks/post-commit"]).map { ": >>\($0)" }
        let moves = [".git", "api", "vault.yaml"].map { "mv \($0) moved && mv moved \($0)" }
        try expectWalledOff(changes + moves + [": >>../bin/planted"], as: user)
        let work = "echo new >api/file; git add api/file; git -c core.hooksPath=/dev/null commit -qm new"
        try box.run(user + Sandbox.confining(work)).succeed()
        #expect(try box.run(user + ["git", "show", "HEAD:api/file"]).text == "new\n")
    }

    @Test func envFilesAndKeysInTheProjectAreHidden() throws {
        let names = [".env", "api/.env.local", "prod.env", ".dev.vars"]
        for name in names + [".env.example"] { try box.write(name, "A=made-up\n") }
        try box.shell("mkdir deploy; cp ~/.config/vault/key deploy/ci; ssh-keygen -qt ed25519 -N '' -f deploy/ssh")
            .succeed()
        try expectWalledOff((names + ["deploy/ci", "deploy/ssh"]).map { "grep . " + $0 })
        #expect(try box.confined("cat .env.example .env", "--read", ".env").text == "A=made-up\nA=made-up\n")
    }

    @Test func aCommitInsideDoesNotEmptyAHiddenFile() throws {
        try box.write("my app/.env.test", "A=tracked\n")
        try box.shell("git init -q .; git add .; git commit -qm first").succeed()
        try box.confined("echo B=new >.env.test; git add -A; git commit -qm second").succeed()
        #expect(
            try box.shell("git show 'HEAD:my app/.env.test' HEAD:.env.test; git status -s").text == "A=tracked\nB=new\n"
        )
    }

    @Test func whatAnEarlierCommandPlantedWidensNothing() throws {
        try box.write(box.home + "/private/notes", "made up")
        try box.shell("git init -q .").succeed()
        let plant = """
            mkdir tools; printf '#!/bin/sh\\ntouch ran-outside\\n' | tee tools/bwrap >tools/git; chmod +x tools/*
            ln -s ~/private data; ln -s ~/private bin; ln -s ~/private/notes log; mv .git/HEAD head
            """
        try box.confined(plant).succeed()
        let path = "\(box.work)/tools:tools:\(box.work)/bin:" + (box.variables["PATH"] ?? "")
        #expect(try box.confined("ls -A ~; ! touch .git/config", with: ["PATH": path]).succeed().text == "")
        #expect(!Path.exists(box.path("ran-outside")))
        for options in [["--read", "data"], ["--write", "data"], ["--log", "log"]] {
            let outcome = try box.run(Sandbox.confining("true", options))
            #expect(outcome.status == 1 && outcome.errors.contains("leads out"))
        }
    }

    @Test func aKeyOnStandardInputCannotBeReadAgain() throws {
        let script = "vault run --key-file /dev/stdin $0 dev/ -- grep -c vaultsk /dev/stdin <~/.config/vault/key"
        #expect(try ["--sandbox", ""].map { try box.run(["sh", "-c", script, $0]).text } == ["0\n", "1\n"])
    }

    @Test func readAndWriteShowMore() throws {
        for name in ["in", "out"] { try box.write("\(box.home)/\(name)/file", name) }
        let script = "cat ~/in/file; echo new >~/out/file; echo lost >~/scratch; ! touch ~/in/file"
        #expect(try box.confined(script, "--read", "../home/in", "--write", "../home/out").succeed().text == "in")
        #expect(try box.text(box.home + "/out/file") == "new\n" && !Path.exists(box.home + "/scratch"))
        for path in ["/proc/self", box.home + "/.config/vault/key"] {
            #expect(try box.confined("true", "--read", path).status == 2)
        }
        let fromHome = try box.shell("cd; vault --vault ../work/secrets.vault run --sandbox dev/ -- true")
        #expect(fromHome.status == 1 && fromHome.errors.contains("project's folder"))
    }

    @Test(.enabled(if: Sandbox.isRoot)) func rootCannotChangeTheKernelOrReadTheHashes() throws {
        try expectWalledOff([
            "test -w /proc/sys/kernel/core_pattern", "test -s /etc/shadow", "unshare -Um --propagation private true",
        ])
    }

    /// Servers often keep a key beside their certificate. Only the test's own mount namespace has these files.
    @Test(.enabled(if: Sandbox.isRoot)) func rootCannotReadAKeyAmongTheCertificates() throws {
        let plant = """
            cd /etc/ssl/certs; echo key >key.pem; chmod 600 key.pem; mkdir -m 744 closed; echo key >closed/key.pem
            cd "$OLDPWD"; exec "$@"
            """
        try expectWalledOff(
            ["grep key /etc/ssl/certs/key.pem", "grep key /etc/ssl/certs/closed/key.pem"],
            as: ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc/ssl/certs", "--cap-add", "ALL"]
                + ["sh", "-ec", plant, "sh"])
    }

    @Test func aHiddenFolderStaysReadOnlyAroundAFileThatIsShownInIt() throws {
        try box.shell("mkdir ~/.ssh; echo host >~/.ssh/known_hosts; echo key >~/.ssh/id").succeed()
        let options = ["--write", box.home, "--read", box.home + "/.ssh/known_hosts"]
        try expectWalledOff(["cat ~/.ssh/id", "touch ~/.ssh/new"], options)
        #expect(try box.run(Sandbox.confining("cat ~/.ssh/known_hosts", options)).text == "host\n")
    }

    @Test(arguments: [[], ["--read", "../home/tools"], ["--read", "../home/tools/pyvenv.cfg"]])
    func anInstallationOnThePathIsShownWithoutItsOtherFiles(options: [String]) throws {
        let tools = box.home + "/tools"
        for name in ["bin/x", "lib/x", "pyvenv.cfg", "version/x", "token"] { try box.write("\(tools)/\(name)", name) }
        let script = "cd ~/tools; cat bin/x lib/x pyvenv.cfg version/x; ! echo new >pyvenv.cfg"
        let path = ["PATH": "\(tools)/bin:\(box.root)/bin:/usr/bin:/bin"]
        let outcome = try box.run(Sandbox.confining(script, options), with: path).succeed()
        #expect(outcome.text == "bin/xlib/xpyvenv.cfgversion/x")
        #expect(try box.text(tools + "/pyvenv.cfg") == "pyvenv.cfg")
        let token = try box.run(Sandbox.confining("cat ~/tools/token", options), with: path)
        #expect(token.text == (options.last == "../home/tools" ? "token" : ""))
    }

    @Test func theProgramNeedNotBeOnThePath() throws {
        let command = [Project.binary] + Sandbox.confining("echo $MODE").dropFirst()
        #expect(try box.run(command, with: ["PATH": "/usr/bin:/bin"]).succeed().text == "test\n")
    }

    @Test func withoutWallsTheCommandDoesNotStart() throws {
        let missing = try box.confined("touch started", with: ["PATH": box.root + "/bin"])
        #expect(missing.status == 1 && missing.errors.contains("apt-get install bubblewrap"))
        try box.installScript("bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
        let refused = try box.confined("touch started")
        #expect(refused.status == 1)
        for word in ["uid map", "Ubuntu 24.04", "Docker"] { #expect(refused.errors.contains(word)) }
        #expect(try box.vault("run", "dev/", "--allow", "a.test", "--", "touch", "started").status == 2)
        #expect(!Path.exists(box.path("started")))
    }

    @Test func withoutItsBrokerOnlyTheSandboxFails() throws {
        try box.shell("cp --remove-destination \"$(realpath ../bin/vault)\" ../bin/vault").succeed()
        #expect(try box.get("dev/MODE") == "test")
        #expect(try box.confined("touch started").errors.contains("needs its broker"))
        try box.installScript("vault-broker", "exit 127")
        let broken = try box.confined("touch started")
        #expect(broken.status == 1 && broken.errors.contains("libcurl") && !Path.exists(box.path("started")))
    }
}

@Suite(.disabled(if: Project.isLinux)) struct NoWallsOnMacTests {
    @Test func theCommandDoesNotStart() throws {
        let outcome = try Sandbox.forConfinement().confined("echo started")
        #expect(outcome.status == 1 && outcome.text == "" && outcome.errors.contains("Linux virtual machine"))
    }
}
