import TestSupport
import Testing

/// Nobody gains access, and no value is erased, unless someone has said so.
@Suite struct ConsentTests {
    private let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.shell("vault add dev/k --generate; vault add prod/k --generate").succeed()
    }

    private func status(_ line: String) throws -> Int32 { try box.shell(line).status }

    @Test func whatIsNewToAMemberIsReadOnly() throws {
        try box.shell("vault member add ben --new-key --only dev/=writer > ben.key").succeed()
        try box.vault("member", "access", "ben", "--only", "dev/", "--only", "prod/").succeed()
        #expect(try status("vault --key-file ben.key set dev/k --generate; vault --key-file ben.key get prod/k") == 0)
        #expect(try status("vault --key-file ben.key set prod/k --generate") == 7)
        #expect(try box.vault("member", "access", "ben", "--all").succeed().errors.contains("--role writer"))
        #expect(try status("vault --key-file ben.key set prod/k --generate") == 7)
    }

    @Test(arguments: ["vault rm dev/k", "vault set dev/k --generate"])
    func historyOpensOnlyWithConsent(change: String) throws {
        try box.shell("vault member add ben --new-key --only prod/; " + change).succeed()
        let before = try box.read("secrets.vault")
        for line in [
            "add cleo --new-key --only dev/", "add cleo --new-key", "add cleo --passphrase", "access ben --all",
        ] {
            let refused = try box.shell("vault member " + line)
            #expect(refused.status == 2 && refused.text.isEmpty && refused.errors.contains("--yes"))
        }
        #expect(try box.read("secrets.vault") == before)
        #expect(
            try status("vault member add boss --new-key --role owner; vault member add ci --new-key --only prod/") == 0)
        #expect(
            try status("vault member add cleo --new-key --yes > c.key; vault --key-file c.key get dev/k --version 1")
                == 0)
    }

    @Test func anEarlierNoteIsNoEarlierValue() throws {
        #expect(
            try status("vault set dev/k --note x; vault member add ci --new-key --only dev/; vault mv dev/k prod/j")
                == 0)
    }

    @Test(arguments: [(["y"], 0, true), (["n", "y"], 0, false), (["n", "n"], 1, true)])
    func aTerminalOffersToEraseHistory(answers: [String], exit: Int32, isKept: Bool) throws {
        try box.shell("vault rm dev/k; vault set prod/k --generate").succeed()
        let session = try box.terminal(["vault", "member", "add", "cleo", "--new-key", "--only", "dev/"])
        try session.expect("1 removed entry")
        for answer in answers { try session.answer("[y/N] ", with: answer) }
        #expect(try session.finish() == exit && box.vault("member", "ls").text.contains("cleo") == (exit == 0))
        #expect(
            try (status("vault get dev/k --version 1") == 0) == isKept && status("vault get prod/k --version 1") == 0)
    }

    @Test func aMoveErasesOnlyWithConsent() throws {
        try box.shell("vault member add ben --new-key --only dev/; vault set dev/k --generate; vault mv dev/k dev/a")
            .succeed()
        let refused = try box.vault("mv", "dev/", "prod/")
        #expect(refused.status == 2 && refused.errors.contains("erases 1 earlier value of 'dev/a'"))
        #expect(try box.vault("ls").lines == ["dev/a", "prod/k"])
        let session = try box.terminal(["vault", "mv", "dev/a", "prod/a"])
        try session.answer("[y/N] ", with: "y")
        #expect(try session.finish() == 0 && box.vault("ls").lines == ["prod/a", "prod/k"])
    }

    @Test(arguments: [
        "NODE_OPTIONS", "node-path", "PYTHONPATH", "PYTHONSTARTUP", "RUBYOPT", "PERL5OPT", "JAVA_TOOL_OPTIONS",
        "_JAVA_OPTIONS", "GIT_SSH_COMMAND", "GIT_CONFIG_KEY_0", "ZDOTDIR", "ENV", "HOME", "npm_config_script_shell",
    ])
    func anEntrysNameRunsNoCode(name: String) throws {
        try box.put("dev/" + name, "/tmp/x")
        #expect(try status("vault run dev/ -- true") == 8 && status("vault env dev/") == 8)
        #expect(try status("vault run MINE=dev/\(name) -- true") == 0)
    }

    @Test func aProjectMaySetThoseAndOrdinaryNamesPass() throws {
        for name in ["ENV", "NODE_ENV", "GIT_TOKEN", "PYTHONUNBUFFERED", "NPM_CONFIG__AUTH"] {
            try box.put("dev/" + name, "dev")
        }
        try box.write("vault.yaml", "use: [dev/]\nvars:\n  NODE_OPTIONS: --trace-warnings\n")
        #expect(try box.shell("vault run -- printenv NODE_OPTIONS ENV").succeed().lines == ["--trace-warnings", "dev"])
    }

    @Test func aNewNameCannotReorderText() throws {
        for line in [
            "add 'a\u{202e}b' --generate", "mv dev/k 'a\u{2066}b'", "set dev/k --field 'a\u{202e}=b'",
            "member add 'a\u{202e}' --new-key",
        ] {
            #expect(try status("vault " + line) == 8)
        }
        let export =
            #"{"format":"vault-export","version":1,"entries":[{"name":"a\u202eb","kind":"secret","fields":{"value":"1"}}]}"#
        try box.vault("import", "-", input: export).succeed()
        #expect(try status("vault set 'a\u{202e}b' --generate; vault mv 'a\u{202e}b' ab") == 0)
    }
}
