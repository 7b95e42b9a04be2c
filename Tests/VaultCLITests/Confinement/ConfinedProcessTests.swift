import Foundation
import TestSupport
import Testing
import VaultSystem

@Suite(.enabled(if: Project.isLinux)) struct ConfinedProcessTests {
    private let box: Sandbox

    init() throws { box = try Sandbox.forConfinement() }

    private func start(_ script: String) throws -> Running {
        let running = try box.start(Sandbox.confining(script))
        try box.waitUntil("the command is ready") { try !running.outputSoFar().isEmpty }
        return running
    }

    @Test func streamsAndStatusAreTheCommands() throws {
        let outcome = try box.run(Sandbox.confining("cat; echo err >&2; exit 42"), input: [1, 0, 255])
        #expect(outcome.status == 42 && outcome.output == [1, 0, 255] && outcome.errors == "err\n")
        #expect(try box.confined("kill -TERM $$").signal == SIGTERM)
        #expect(try box.vault("run", "--sandbox", "dev/", "--", "no-such-program").status == 127)
        #expect(try box.vault("run", "--sandbox", "dev/", "--", "./secrets.vault").status == 126)
        #expect(try box.shell("vault run --sandbox dev/ -- sh -c 'kill 0' || echo survived").text == "survived\n")
    }

    @Test(arguments: [SIGTERM, SIGINT, SIGHUP, SIGUSR1])
    func signalsReachTheCommand(number: Int32) throws {
        let running = try start("trap 'exit 9' \(number); echo ready; sleep 600 & wait")
        running.send(signal: number)
        #expect(try running.finish().status == 9)
    }

    @Test(arguments: [SIGTERM, SIGKILL])
    func nothingOutlivesTheCommand(number: Int32) throws {
        let running = try start("setsid sleep 600 & echo ready; exec sleep 600")
        let started = try box.descendants(of: running.id)
        #expect(started.count == 5)
        running.send(signal: number)
        #expect(try running.finish().signal == number)
        for id in started { try box.waitForEnd(of: id) }
    }

    @Test func onlySettingsAndWhatIsNamedPass() throws {
        try box.put("dev/PASSWORD", "made-up-password")
        try box.put("dev/OTHER", "made-up-other")
        try box.write("refs", "URL=db://{{ vault://dev/PASSWORD }}@host\n")
        let script = #"echo "$MODE,$PASSWORD,$URL,$OTHER,$OWN,$STRAY,$LANG,$VAULT_KEY,$NOT_PASSED"; cat "$FILE""#
        let options = ["--env-file", "refs", "--file", "FILE=dev/OTHER", "--file", "NOT_PASSED=dev/OTHER"]
        let passed = ["--pass", "OTHER", "--pass", "OWN", "--pass", "FILE"]
        let outcome = try box.run(Sandbox.confining(script, options + passed), with: ["OWN": "own", "STRAY": "stray"])
        #expect(outcome.text == "test,,,made-up-other,own,,C.UTF-8,,\nmade-up-other")
        #expect(outcome.errors.contains("Left out of the sandbox: NOT_PASSED, PASSWORD, URL."))
        #expect(try box.confined("echo $OTHER", "--pass", "OTHER", "--mask").text == "***\n")
        #expect(try box.confined("true", "--pass", "VAULT_KEY").status == 2)
    }

    @Test func theTerminalWorks() throws {
        let script =
            #"test -t 0; read -rp 'Name: ' name </dev/tty; echo "Hello $name"; trap 'exit 5' INT; echo wait; read -r"#
        let session = try box.terminal(Sandbox.confining(script))
        try session.answer("Name: ", with: "Ada")
        try session.expect("Hello Ada\r\nwait")
        session.press("\u{3}")
        #expect(try session.finish() == 5 && session.echoes)
    }

    @Test func inAPipelineLinesAndTheirEndArrive() throws {
        let session = try box.terminal([
            "bash", "-c", "vault run --sandbox dev/ -- sh -c 'echo go; cat' | sed -u s/^/got:/",
        ])
        try session.answer("got:go", with: "line")
        try session.expect("got:line")
        session.press("\u{4}")
        #expect(try session.finish() == 0)
    }

    @Test func afterCtrlZWhatIsTypedStaysOutOfReach() throws {
        try box.write(
            "job",
            """
            exec 3<&0
            setsid sh -c 'touch listening; cat >overheard' <&3 &
            until [ -e listening ]; do sleep 0.1; done
            echo started; until [ -e finish ]; do sleep 0.1; done; exit 3
            """)
        let session = try box.terminal(["bash", "--norc", "-i"], with: ["PS1": "outside> "])
        // Not dash: it cannot stop while it is in vfork, and its stopped child would keep it there.
        try session.answer("outside> ", with: "vault run --sandbox dev/ -- bash job")
        try session.expect("started")
        session.press("\u{1a}")
        try session.expect("Stopped")
        try session.answer("outside> ", with: "touch finish; echo private-$((1 + 1))")
        try session.expect("private-2")
        try session.answer("outside> ", with: "fg; exit")
        #expect(try session.finish() == 3 && box.text("overheard") == "")
    }

    /// Without the sandbox this works wherever the kernel still has TIOCSTI.
    @Test(arguments: [false, true])
    func nothingCanBeTypedIntoTheUsersTerminal(asOrdinaryUser: Bool) throws {
        try box.write("type.pl", #"ioctl(STDIN, 0x5412, $_) or print "refused\n" for split //, "typed\n";"#)
        let user = asOrdinaryUser ? try box.becomeOrdinaryUser() : []
        let legacy = try? box.text("/proc/sys/dev/tty/legacy_tiocsti")
        for (option, heard) in [
            ("--sandbox", ""), ("", legacy == "0\n" && (asOrdinaryUser || !Sandbox.isRoot) ? "" : "typed"),
        ] {
            let script = "vault run \(option) dev/ -- perl type.pl; read -rt 1 line; echo \"heard:$line.\""
            let session = try box.terminal(user + ["bash", "-c", script])
            #expect(try session.finish() == 0 && session.screen.contains("heard:\(heard)."), "\(session.screen)")
        }
    }
}
