import TestSupport
import Testing
import VaultSystem
import VaultText

@Suite(.enabled(if: Project.runsInterop)) struct EnvInteropTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test(arguments: ["C.UTF-8", "C"]) func fishReadsEveryValueBack(locale: String) throws {
        var expected = try box.addVariables(ScriptSamples.awkward + ["(touch ran)", "\u{f641}\u{ffff}"])
        expected["V_BYTES"] = Bytes(1...255)
        try box.run(["vault", "add", "v/v/bytes", "--raw"], input: Bytes(1...255)).succeed()
        try box.addMediaSet()
        let script = "vault env v/ r2/media --format fish | source; and env -0"
        let outcome = try box.run(["fish", "--no-config", "-c", script], with: ["AWS_PROFILE": "old", "LANG": locale])
        #expect(try outcome.environment(startingWith: "V_") == expected)
        #expect(try outcome.environment()["AWS_PROFILE"] == nil)
    }

    @Test func pythonDotenvReadsBackAllThatIsNotRefused() throws {
        var random = SeededGenerator(seed: 1)
        let marks = ["'", "\"", "\\", "$", "{", "}", "#", " ", "\n", "\r", "\t", "`", "n", "é", "=", "\u{a0}"]
        let mixes = (0..<80).map { _ in (0..<random.number(1..<5)).map { _ in random.pick(marks) }.joined() }
        var expected = try box.addVariables(ScriptSamples.awkward + mixes)
        var file = Bytes()
        for name in expected.keys.sorted() {
            let outcome = try box.vault("env", "v/v:\(name.dropFirst(2))", "--format", "dotenv")
            if outcome.status == 8 { expected[name] = nil } else { file += try outcome.succeed().output }
        }
        #expect(expected.count > 80)
        try box.write("out.env", file)
        let script = "import dotenv, json; print(json.dumps(dotenv.dotenv_values('out.env')))"
        let values = try box.run(["python3", "-c", script]).json([String: String].self)
        #expect(values.mapValues { Bytes($0.utf8) } == expected)
    }
}
