import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct EnvFileTests {
    @Test func theSamples() throws {
        let backticks = try Import(sample: "env-backticks.env").values
        #expect(backticks == ["GREETING": "it's a \"made-up\" value", "TICKET": "made-up #42"])
        #expect(try Import(sample: "env-apostrophe.env").values == ["MOTTO": "it's made up"])
        #expect(try Import(sample: "env-escaped-dollar.env").values == ["DB_PASSWORD": "made$up$9"])
        #expect(try Import(sample: "env-shell-line.env").values == ["API_USER": "ann", "API_TOKEN": "made-up-token"])
        #expect(try Import(sample: "env-references.env").values["DATABASE_URL"] == "postgres://shop:made-up-pw@db/shop")
        #expect(try Import(sample: "env-name-case.env").warns("TF_VAR_db_password", "--keep-case", "adopt"))
    }

    @Test(arguments: [
        ("A=${B}", ""), ("A='${B}'", "${B}"), ("A=a#b", "a#b"), ("A=1 B=2", "1 B=2"),
        ("A=1; export A", "1; export A"),
        (#"export A=a\ b"#, #"a\ b"#), ("export A=$'a'", "$'a'"), (#"A=a\"#, #"a\"#), ("A=`a\nb`", "a\nb"),
        ("export A=~/key", "~/key"), (#"export A="a\nb""#, "a\nb"), ("A=\"a\\\nb\"", "a\\\nb"), (#"A=p\:w"#, #"p\:w"#),
    ])
    func whatProgramsReadDifferentlyGetsAWarning(text: String, value: String) throws {
        let result = try Import(text)
        #expect(result.values == ["A": value] && result.warns("line 1"))
    }

    @Test(arguments: [
        ("A='$B #c'", "$B #c"), ("A=5$", "5$"), ("A=two words", "two words"), (#"export A='a'\''b'"#, "a'b"),
        (#"export A='a'"'"'b'"#, "a'b"), (#"A='a\'"#, #"a\"#), ("A=`open", "`open"), ("unset B\nexport A=1", "1"),
    ])
    func whatIsPlainGetsNone(text: String, value: String) throws {
        let result = try Import(text)
        #expect(result.values == ["A": value] && result.warnings.isEmpty)
    }

    @Test func aBareNameIsSkippedAndNotRepeated() throws {
        let result = try Import("hunter2\nA=1\nexport B # later\n")
        #expect(result.values == ["A": "1"])
        #expect(
            result.warnings == ["line 1: skipped a name without a value", "line 3: skipped a name without a value"])
        #expect(failure { try Import("K=-----BEGIN KEY-----\nQUJD\n-----END KEY-----\n") }?.line == 3)
    }
}
