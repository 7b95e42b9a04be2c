import TestSupport
import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct DotEnvTests {
    @Test(arguments: [
        ("A=#x", "#x"), ("A= # note", ""), ("A=a#b #c", "a#b"), ("export\tA = b c ", "b c"), ("A=${B}`c`", "${B}`c`"),
        (#"A='\n\'"#, #"\n\"#), (#"A="\q\t\"\\" # note"#, "\\q\t\"\\"), ("A=it's", "it's"), ("A='x\n#y'", "x\n#y"),
    ])
    func readsAValue(text: String, value: String) throws {
        #expect(try DotEnv(text.data).variables == [DotEnv.Assignment(name: "A", value: value.data, line: 1)])
    }

    @Test func aBareTokenIsNotTakenForAName() throws {
        for token in ["c2VjcmV0dG9rZW4xMjM0NQ==", "c2VjcmV0dG9rZW4xMjM0NTY="] {
            #expect(failure { try DotEnv("A=1\n\(token)\n".data) } == ImportError(.expected("NAME=value"), line: 2))
        }
        let names = ["OAUTH2CLIENTKEY", "oauth2_clientKey", "secretAccessKey", "s3Bucket"]
        #expect(try DotEnv(names.map { $0 + "=\n" }.joined().data).variables.map(\.name) == names)
    }

    @Test func exportIsAlsoAName() throws {
        #expect(try DotEnv("export=1\nexport_b=2".data).variables.map(\.name) == ["export", "export_b"])
    }

    @Test func theLastOfTwoEqualKeysWinsWithAWarning() throws {
        let file = try DotEnv("A=1\nB=2\nA=3\n".data)
        #expect(file.variables.map(\.value.asText) == ["3", "2"])
        #expect(file.warnings == ["line 1: skipped 'A', which line 3 sets again"])
    }

    @Test(arguments: ["“x”", "x\u{a0}# note"])
    func whatAWebPageLeftInAValueIsKeptWithAWarning(value: String) throws {
        let file = try DotEnv("A=\(value)".data)
        #expect(file.variables.map(\.value.asText) == [value])
        #expect(file.warnings.count == 1)
    }

    @Test func ambiguityIsAnErrorWithItsLine() {
        #expect(failure { try DotEnv("A=1\nB=\"x\nC=2\n".data) } == ImportError(.unclosedQuote, line: 2))
        #expect(failure { try DotEnv("A=\"x\nB=\"y\"\n".data) } == ImportError(.textAfterQuote(line: 2), line: 1))
        #expect(failure { try DotEnv("A=1\n\nhunter2\n".data) } == ImportError(.expected("NAME=value"), line: 3))
        #expect(failure { try DotEnv("A=1\nB=".data + [0xe9]) } == ImportError(.notUnicode(encoding: "UTF-8"), line: 2))
    }

    @Test func quotedValuesComeBack() throws {
        var random = SeededGenerator(seed: 3)
        for _ in 0..<300 {
            let values = (0..<4).map { _ in random.awkwardText() }
            var text = ""
            for (index, value) in values.enumerated() {
                let isSingle = !value.contains("'") && random.number(0..<2) == 0
                let quoted = isSingle ? "'\(value)'" : JSON.string(value).compact.asText
                text += random.pick(["", "export ", "\n# it's\n"]) + "K\(index)=" + quoted
                text += random.pick(["\n", "\r\n", " # \"\n"])
            }
            #expect(try DotEnv(text.data).variables.map(\.value.asText) == values)
        }
    }
}
