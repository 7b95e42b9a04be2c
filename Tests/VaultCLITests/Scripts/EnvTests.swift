import TestSupport
import Testing
import VaultCrypto
import VaultSystem
import VaultText

@Suite struct EnvTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test(arguments: ["sh", "bash"]) func shellsReadEveryValueBack(shell: String) throws {
        var expected = try box.addVariables(ScriptSamples.awkward)
        expected["V_BYTES"] = Bytes(1...255)
        try box.run(["vault", "add", "v/v/bytes", "--raw"], input: Bytes(1...255)).succeed()
        let outcome = try box.run([shell, "-ec", "eval \"$(vault env v/)\"; env -0"])
        #expect(try outcome.environment(startingWith: "V_") == expected)
        #expect(try !box.list().contains("ran"))
    }

    @Test func aSetUnsetsStaleVariables() throws {
        try box.addMediaSet()
        let script = "eval \"$(vault env r2/media)\"; echo ${AWS_PROFILE-unset} $R2_BUCKET"
        #expect(try box.shell(script, with: ["AWS_PROFILE": "old"]).text == "unset media\n")
    }

    @Test func jsonAndKubernetesHoldEveryValue() throws {
        let expected = try box.addVariables(ScriptSamples.awkward + ["nul\0"])
        let json = try box.vault("env", "v/", "--format", "json").json([String: String].self)
        #expect(json.mapValues { Bytes($0.utf8) } == expected)
        let manifest = try box.vault("env", "v/", "--format", "k8s", "--name", "app").lines
        #expect(manifest.contains("  name: \"app\""))
        for (name, value) in expected { #expect(manifest.contains("  \"\(name)\": \"\(Base64.encode(value))\"")) }
        #expect(try box.vault("env", "v/", "--format", "k8s", "--name", "a\"b").status == 2)
    }

    @Test func ourOwnReaderTakesDotenvBack() throws {
        let refused = ["'\"", "it's $5", "${HOME}"]
        let expected = try box.addVariables(ScriptSamples.awkward.filter { !refused.contains($0) })
        try box.vault("env", "v/", "--format", "dotenv", "-o", "out.env").succeed()
        #expect(FileStatus(path: box.path("out.env"))?.permissions == 0o600)
        let outcome = try box.vault("run", "--env-file", "out.env", "--", "env", "-0")
        #expect(try outcome.environment(startingWith: "V_") == expected)
    }

    @Test func aRefusalNamesTheEntryAndWritesNothing() throws {
        try box.put("a", "fine")
        try box.put("pem", "first-half\nsecond-half")
        try box.write("out", "before")
        let outcome = try box.vault("env", "/", "--format", "docker")
        #expect(outcome.status == 8 && outcome.output.isEmpty)
        #expect(outcome.errors.contains("'pem'") && outcome.errors.contains("line break"))
        #expect(!outcome.errors.contains("half"))
        #expect(try box.vault("env", "a", "missing", "-o", "out").status == 3)
        #expect(try box.text("out") == "before")
    }

    @Test func githubMasksAndSetsExactly() throws {
        let value = "100%\r\nEOF\nOTHER<<EOF\n::error::x\n"
        try box.vault("add", "key", "--raw", "--field", "username=admin", "-", input: value).succeed()
        try box.write("github", "EARLIER=1\n")
        #expect(try box.vault("env", "key", "--format", "github").status == 2)
        let outcome = try box.vault("env", "key", "--format", "github", with: ["GITHUB_ENV": "github"])
        #expect(outcome.text == "::add-mask::100%25%0D%0AEOF%0AOTHER<<EOF%0A::error::x%0A\n")
        let text = try box.text("github")
        let delimiter = text.dropFirst("EARLIER=1\nKEY<<".count).prefix { $0 != "\n" }
        #expect(delimiter.count >= 32)
        #expect(text.hasPrefix("EARLIER=1\nKEY<<\(delimiter)\n\(value)\n\(delimiter)\nKEY_USERNAME<<"))
    }

    @Test func injectFillsATemplate() throws {
        try box.put("db", "it's $(touch ran)\n\"x\"")
        try box.write("in", "printf %s {{ vault://db | sh }} # {{ .Other }}\r\n")
        try box.vault("inject", "in", "-o", "out").succeed()
        #expect(FileStatus(path: box.path("out"))?.permissions == 0o600)
        #expect(try box.run(["sh", "out"]).text == box.get("db"))
        #expect(try box.text("out").hasSuffix("# {{ .Other }}\r\n"))
        #expect(try box.vault("inject", input: "[{{vault://db:value|json}}]").json([String].self) == [box.get("db")])
    }

    @Test func injectPrintsNothingAfterAFault() throws {
        try box.put("db", "x")
        try box.write("in", "{{ vault://db }}\n{{ vault://missing }}")
        let outcome = try box.vault("inject", "in")
        #expect(outcome.status == 3 && outcome.output.isEmpty && outcome.errors.contains("in:2"))
        #expect(try box.vault("inject", input: "{{ vault://db | yaml }}").status == 8)
    }
}
