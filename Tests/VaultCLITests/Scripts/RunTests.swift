import Foundation
import TestSupport
import Testing
import VaultSystem
import VaultText

@Suite struct RunTests {
    /// `run` must look the same to a command whether it becomes it or stays as its parent.
    static let modes = ["", "--mask"]
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("app/token", "s3cret-token")
    }

    @Test func selectorsNameVariables() throws {
        try box.vault("add", "app/db/main", "-", "--field", "username=admin", input: "pw").succeed()
        try box.put("top-level", "1")
        let script = "echo $TOKEN $DB_MAIN $DB_MAIN_USERNAME $TOP_LEVEL $lower ${MAIN-none} $MAIN_USERNAME"
        let selectors = ["app/", "/", "lower=app/db/main:username", "TOKEN=top-level", "app/db/main:username"]
        let outcome = try box.run(["vault", "run"] + selectors + ["--", "sh", "-c", script])
        #expect(outcome.text == "1 pw admin 1 admin none admin\n")
    }

    @Test func awkwardValuesArriveExactly() throws {
        let expected = try box.addVariables(ScriptSamples.awkward)
        #expect(try box.vault("run", "v/", "--", "env", "-0").environment(startingWith: "V_") == expected)
    }

    @Test func nothingStartsAfterAFault() throws {
        try box.put("two/a-b", "1")
        try box.put("two/a.b", "2")
        try box.put("bad/ld_preload", "x")
        try box.write("missing.env", "A=1\nB=vault://nowhere\n")
        let faults: [(String, Int32)] = [
            ("", 2), ("nowhere", 3), ("none/", 3), ("/", 3), ("A=app/token:field", 3), ("two/", 6), ("bad/", 8),
            ("--file app/token", 2), ("--env-file missing.env", 3), ("--env-file absent", 1), ("app/ --ttl 1h", 2),
        ]
        for (selector, status) in faults {
            #expect(try box.shell("vault run \(selector) -- touch ran").status == status, "\(selector)")
        }
        #expect(try box.vault("run", "app/", "true").status == 2)
        #expect(try !box.list().contains("ran"))
        #expect(try box.vault("run", "--env-file", "missing.env", "--", "true").errors.contains("missing.env:2"))
    }

    @Test(arguments: ["PASSWORD=hunter2", "my-password=hunter2"])
    func aValueGivenAsAReferenceIsNotRepeated(selector: String) throws {
        let outcome = try box.vault("run", selector, "--", "true")
        #expect(outcome.status == 3)
        #expect(!outcome.errors.contains("hunter2"))
    }

    @Test func aNearMissGetsAHint() throws {
        #expect(try box.vault("run", "A=app/tokne", "--", "true").errors.contains("Did you mean 'app/token'?"))
        #expect(try box.vault("run", "app", "--", "true").errors.contains("Select it as 'app/'."))
    }

    @Test func envFileResolvesReferences() throws {
        try box.write("a.env", "\u{feff}export A=vault://app/token\r\nB='$A x'\r\nTOKEN=plain\r\n")
        let outcome = try box.vault("run", "app/", "--env-file", "a.env", "--", "printenv", "A", "B", "TOKEN")
        #expect(outcome.lines == ["s3cret-token", "$A x", "s3cret-token"])
    }

    @Test(arguments: [true, false], modes) func whatNoVariableHoldsGoesAsAFile(hasNUL: Bool, mode: String) throws {
        let value = hasNUL ? [97, 0, 98] : Bytes(repeating: 97, count: 200_000)
        try box.run(["vault", "add", "blob", "--raw"], input: value).succeed()
        let refused = try box.shell("vault run \(mode) blob -- true")
        #expect(refused.status == 8 && refused.errors.contains("'blob'") && refused.errors.contains("--file"))
        let script = "cat $BLOB >copy; cat $BLOB >>copy; stat -Lc %a $BLOB"
        #expect(try box.shell("vault run \(mode) blob --file BLOB=blob -- bash -c '\(script)'").text == "600\n")
        let isSame = try box.read("copy") == value + value
        #expect(isSame)
    }

    @Test func tooMuchInAllNamesTheLargest() throws {
        try box.put("big", String(repeating: "a", count: 120_000))
        let outcome = try box.shell("ulimit -s 1024; vault run A=big B=big C=big app/ -- true")
        #expect(outcome.status == 8 && outcome.errors.contains("'big'"))
    }

    @Test(arguments: modes) func endsAsTheCommandDoes(mode: String) throws {
        func run(_ command: String) throws -> Outcome { try box.shell("exec vault run \(mode) app/ -- \(command)") }
        try box.write("not-executable", "")
        try box.shell("echo 'exit 7' >no-shebang; chmod +x no-shebang").succeed()
        #expect(try run("sh -c 'exit 42'").status == 42)
        #expect(try run("sh -c 'kill -USR1 $$'").signal == SIGUSR1)
        #expect(try run("no-such-command").status == 127)
        #expect(try run("./not-executable").status == 126)
        #expect(try run("./no-shebang").status == 7)
    }

    @Test(arguments: modes) func theCommandGetsSignals(mode: String) throws {
        let script = "trap \"exit 9\" TERM; echo ready; while :; do sleep 0.05; done"
        let running = try box.start(["sh", "-c", "exec vault run \(mode) app/ -- sh -c '\(script)'"])
        for _ in 0..<3000 where try running.outputSoFar().isEmpty { Clock.sleep(milliseconds: 20) }
        running.send(signal: SIGTERM)
        #expect(try running.finish().status == 9)
    }

    @Test(arguments: modes) func theRestArrivesAsItCame(mode: String) throws {
        let script = """
            ulimit -n 50; umask 027; export ODD="$(printf '\\377=')" EMPTY=
            start() { env --ignore-signal=INT,PIPE,CHLD,QUIT --block-signal=USR2 "$@"; }
            start $RUN grep -E '^(Sig(Blk|Ign)|Umask)' /proc/self/status
            start $RUN cat /proc/self/limits
            start $RUN ls /proc/self/fd
            start $RUN printenv ODD EMPTY
            start $RUN printf '[%s]' "$ODD" '' -- --help
            echo input | start $RUN cat
            """
        let direct = try box.shell(script).succeed()
        #expect(try box.shell(script, with: ["RUN": "vault run \(mode) app/ --"]).output == direct.output)
    }

    @Test func theCommandGetsNoKey() throws {
        let given = ["VAULT_KEY_FILE": "x", "VAULT_PROTECT_PASSPHRASE": "x", "VAULT_FILE": "secrets.vault"]
        let outcome = try box.vault("run", "app/", "--", "env", "-0", with: given)
        #expect(try Array(outcome.environment(startingWith: "VAULT").keys) == ["VAULT_FILE"])
    }

    @Test func aSetGivesItsVariablesAndClearsStaleOnes() throws {
        try box.addMediaSet()
        let stale = ["AWS_PROFILE": "old", "AWS_SESSION_TOKEN": "old"]
        let variables = try box.vault("run", "r2/media", "--", "env", "-0", with: stale).environment()
        #expect(variables["AWS_PROFILE"] == nil && variables["AWS_SESSION_TOKEN"] == nil)
        #expect(variables["RCLONE_CONFIG_R2_SECRET_ACCESS_KEY"] == Bytes(ScriptSamples.secret.utf8))
        #expect(variables["AWS_DEFAULT_REGION"] == Bytes("auto".utf8))
        #expect(variables["CLOUDFLARE_API_TOKEN"] == Bytes(ScriptSamples.apiToken.utf8))
    }

    @Test func localAndProtectedEntriesResolve() throws {
        box.variables["VAULT_PROTECT_PASSPHRASE"] = "second lock"
        try box.vault("add", "app/token", "--local", input: "mine").succeed()
        try box.vault("add", "app/root", "--protect", "--kdf", "interactive", input: "sealed").succeed()
        #expect(try box.vault("run", "app/", "--", "printenv", "TOKEN", "ROOT").lines == ["mine", "sealed"])
        #expect(try box.vault("run", "app/", "--", "true", with: ["VAULT_PROTECT_PASSPHRASE": nil]).status == 4)
    }
}
