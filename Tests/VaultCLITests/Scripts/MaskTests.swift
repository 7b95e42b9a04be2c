import TestSupport
import Testing
import VaultSystem

@Suite struct MaskTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("token", "s3cret/token")
    }

    private func masked(_ script: String, selecting selector: String = "token") -> [String] {
        ["vault", "run", "--mask", selector, "--", "sh", "-c", script]
    }

    @Test func masksEachStreamAndEachForm() throws {
        let script =
            "echo $TOKEN >&2; printf s3cr; sleep 0.2; echo et/token s3cret%2Ftoken; printf $TOKEN | base64; printf s3c"
        let outcome = try box.run(masked(script))
        #expect(outcome.text == "*** ***\n***\ns3c")
        #expect(outcome.errors == "***\n")
    }

    @Test func leavesPublicAndShortValuesAlone() throws {
        try box.addMediaSet()
        let script = "echo $AWS_REGION $R2_BUCKET $R2_ACCOUNT_ID $RCLONE_CONFIG_R2_PROVIDER $R2_SECRET_ACCESS_KEY"
        #expect(
            try box.run(masked(script, selecting: "r2/media")).text
                == "auto media \(ScriptSamples.accountId) Cloudflare ***\n")
    }

    @Test func masksAFileToo() throws {
        #expect(try box.shell("vault run --mask --file F=token -- sh -c 'cat $F'").text == "***")
    }

    @Test func keepsTheOrderOfMergedStreams() throws {
        let outcome = try box.shell(
            "vault run --mask token -- sh -c 'for n in $(seq 200); do echo $n; echo $n >&2; done' 2>&1")
        #expect(outcome.lines == (1...200).flatMap { ["\($0)", "\($0)"] })
    }

    @Test func passesMuchOutputWhole() throws {
        let direct = try box.shell("seq 200000 | cksum").text
        #expect(try box.shell("vault run --mask token -- seq 200000 | cksum").text == direct)
    }

    @Test func aTerminalStaysATerminalAndPromptsAppear() throws {
        let script = "test -t 1 && test -t 2 && printf '\\033[1mName: ' && read name && echo \"$name has $TOKEN\""
        let terminal = try box.terminal(masked(script))
        try terminal.answer("\u{1b}[1mName: ", with: "ci")
        try terminal.expect("ci has ***\r\n")
        #expect(try terminal.finish() == 0)
    }

    @Test func theTerminalsSizeAndInterruptReachTheCommand() throws {
        let script = "trap 'echo stopped; exit 5' INT; stty size <&1; while :; do sleep 0.05; done"
        let terminal = try box.terminal(["sh", "-c", "stty rows 31 cols 97; exec \"$@\"", "sh"] + masked(script))
        try terminal.expect("31 97")
        terminal.press("\u{3}")
        try terminal.expect("stopped")
        #expect(try terminal.finish() == 5)
    }

    @Test func aClosedPipeEndsTheCommandQuietly() throws {
        let outcome = try box.shell("vault run --mask token -- yes | head -1")
        #expect(outcome.text == "y\n" && outcome.errors.isEmpty)
    }

    @Test func lostOutputIsAFailure() throws {
        #expect(try box.shell("vault run --mask token -- echo text >/dev/full").status == 1)
    }

    @Test func whatTheCommandLeavesRunningIsMaskedAndNotWaitedFor() throws {
        let late = "(while ! test -e go; do test -e secrets.vault || exit; sleep 0.05; done; echo late $TOKEN) &"
        let outcome = try box.shell("{ vault run --mask token -- sh -c '\(late)'; echo ended; touch go; } | cat")
        #expect(outcome.lines == ["ended", "late ***"])
    }
}
