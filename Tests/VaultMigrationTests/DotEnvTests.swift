import TestSupport
import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct DotEnvTests {
    private func read(
        _ files: String..., dialect: DotEnv.Dialect? = nil, shell: [String] = [], isForRun: Bool = false
    ) throws -> DotEnv {
        var file = DotEnv(dialect: dialect, inherited: shell.map(\.data), isForRun: isForRun)
        for (index, text) in files.enumerated() { try file.read(text.data, from: "\(index).env") }
        return file
    }

    @Test(arguments: [
        ("#x", "#x"), (" # note", ""), (" #required", ""), ("a#b #c", "a#b"), ("a\t# note", "a"),
        (" b c \u{a0}", "b c"),
        ("300 #5 minutes", "300"), ("x\u{a0}# note", "x"), ("it's", "it's"), (#"a\nb"#, #"a\nb"#), ("5$", "5$"),
        (#"'\n\'"#, #"\n\"#), (#"'it\'s' # note"#, "it's"), ("'x\n#y'", "x\n#y"),
        ("'$S ${S} $$ $(x)'", "$S ${S} $$ $(x)"),
        (#""a\nb\t\"\\" # note"#, "a\nb\t\"\\"), (#""C:\Program Files\x""#, #"C:\Program Files\x"#),
        (#""C:\\tools\\new""#, #"C:\tools\new"#), (#""\$S\$\$""#, "$S$$"), (#""a:\n  b""#, "a:\n  b"),
        ("$S.${S}$ $1", "s.s$ $1"), ("x${S}x", "xsx"), ("$HOME/x", "/h/x"), ("${a.b}", "dotted"), ("a$(b", "a$(b"),
        ("${E:-d}|${E-d}|${U-d}|${S:+p}|${E:+p}|${E+p}|${S:?m}", "d||d|p||p|s"), ("${U:-${S}x}y}", "sxy}"),
        ("`a #b`", "a #b"), ("`open", "`open"), (#"{"a":"b"} # "note""#, #"{"a":"b"}"#),
    ])
    func readsAValue(text: String, value: String) throws {
        #expect(try read("E=\nS=s\na.b=dotted\nA=\(text)\n", shell: ["HOME=/h"])["A"]?.value == value.data)
    }

    /// Each with what `literal` and `compose` make of it.
    static let doubtful: [(text: String, doubt: Doubt, literal: String, compose: String?)] = [
        ("pa$word123", .bareDollar, "pa$word123", "pa"), (#""pa$WORD""#, .bareDollar, "pa$WORD", "pa"),
        ("pa$HOME", .bareDollar, "pa$HOME", "pa/h"), ("$2b$10$abc/d", .bareDollar, "$2b$10$abc/d", "$2b$10/d"),
        ("Gla$$Door", .doubleDollar, "Gla$$Door", "Gla$Door"), (#""pa$$w\n""#, .doubleDollar, "pa$$w\n", "pa$w\n"),
        ("a${b}c", .braces, "a${b}c", "ac"), ("a${b", .braces, "a${b", nil), ("${{A.B}}", .braces, "${{A.B}}", nil),
        ("$(id -u)", .command, "$(id -u)", "$(id -u)"),
        (#"'OFFICE\\printer'"#, .backslashInSingleQuotes, #"OFFICE\\printer"#, #"OFFICE\\printer"#),
        (#"'a\' #b'"#, .backslashInSingleQuotes, #"a\"#, "a' #b"),
        (#""D:\tools\new""#, .windowsPath, #"D:\tools\new"#, "D:\tools\new"),
        (#""\\nas\share""#, .windowsPath, #"\\nas\share"#, #"\nas\share"#),
        (#"".\reports""#, .windowsPath, #".\reports"#, ".\reports"), (#""C:\Data\""#, .windowsPath, #"C:\Data\"#, nil),
        (#""x\data\new""#, .windowsPath, #"x\data\new"#, "x\\data\new"),
        (#""CORP\bob""#, .rareEscape, #"CORP\bob"#, "CORP\u{8}ob"), (#""it\'s""#, .rareEscape, #"it\'s"#, #"it\'s"#),
        (#"{"room":"ops #two"}"#, .hash, #"{"room":"ops #two"}"#, #"{"room":"ops"#),
        ("plum #47 kettle", .hash, "plum #47 kettle", "plum"), (" #ff0000", .hash, "#ff0000", "#ff0000"),
        (#"-----BEGIN K-----\nQQ"#, .flattenedKey, #"-----BEGIN K-----\nQQ"#, #"-----BEGIN K-----\nQQ"#),
        ("“a b”", .curlyQuotes, "“a b”", "“a b”"),
    ]

    @Test(arguments: doubtful.indices) func aLineInDoubtIsRefusedUntilADialectSettlesIt(index: Int) throws {
        let row = Self.doubtful[index]
        let text = "FIRST=1\nA=\(row.text)\n"
        let error = failure { try read(text, shell: ["HOME=/h"]) }
        #expect(error?.cause == .inDoubt(row.doubt) && error?.line == 2, "\(row.text)")
        #expect(try read(text, dialect: .literal)["A"]?.value.asText == row.literal)
        #expect((try? read(text, dialect: .compose, shell: ["HOME=/h"]))?["A"]?.value.asText == row.compose)
    }

    @Test func aLoginHoldsNoTab() {
        #expect(failure { try read(#"DB_USER="CORP\tom""#) }?.cause == .inDoubt(.windowsPath))
    }

    @Test func aLaterFileOverridesAndSeesAnEarlierOne() throws {
        let file = try read("\u{feff}A=1\nB: $A", "C=$A\nA=${A}2")
        #expect(file.variables.map(\.value.asText) == ["12", "1", "1"] && file.warnings.isEmpty)
    }

    @Test func theShellFillsOnlyGapsAndIsNamed() throws {
        let file = try read("A=file\nB=$A $HOME\nUSER\nUNSET\nC=${LATER}x", shell: ["A=shell", "HOME=/h", "USER=u"])
        #expect(file.variables.map(\.value.asText) == ["file", "file /h", "u", "x"])
        #expect(file.warnings.count == 4 && file.warnings[0].contains("line 2: takes the value that HOME has"))
    }

    @Test func forRunAReferenceStaysOneAndTheShellCannotMakeOne() throws {
        let text = "P=vault://db\nURL=x:${P}@h\nTITLE=${PR}"
        let file = try read(text, shell: ["PR={{ vault://db }}"], isForRun: true)
        #expect(file.variables.map(\.value.asText) == ["vault://db", "x:{{ vault://db }}@h", ""])
    }

    @Test func aBareTokenIsNotTakenForAName() throws {
        for token in ["c2VjcmV0dG9rZW4xMjM0NQ==", "c2VjcmV0dG9rZW4xMjM0NTY="] {
            #expect(failure { try DotEnv("A=1\n\(token)\n".data) }?.line == 2)
        }
        let names = [
            "OAUTH2CLIENTKEY", "oauth2_clientKey", "secretAccessKey", "s3Bucket", "export", "export_b", "unset",
        ]
        #expect(try DotEnv(names.map { $0 + "=\n" }.joined().data).variables.map(\.name) == names)
    }

    @Test func theLastOfTwoEqualKeysWinsWithAWarning() throws {
        let file = try DotEnv("A=1\nB=2\nA=3\n".data)
        #expect(file.variables.map(\.value.asText) == ["3", "2"])
        #expect(file.warnings == ["line 1: skipped 'A', which line 3 sets again"])
    }

    @Test func aFaultIsAnErrorWithItsLine() {
        #expect(failure { try DotEnv("A=1\nB=\"x\nC=2\n".data) } == ImportError(.unclosedQuote, line: 2))
        #expect(failure { try DotEnv("A=\"x\nB=\"y\"\n".data) } == ImportError(.textAfterQuote(line: 2), line: 1))
        #expect(failure { try DotEnv("A=1\nB=".data + [0xe9]) } == ImportError(.notUnicode(encoding: "UTF-8"), line: 2))
        for line in [
            "hunter 2", "https://a.test", "B=${U:?x}",
            "B=" + String(repeating: "${U:-", count: 99) + String(repeating: "}", count: 99),
        ] {
            #expect(failure { try DotEnv("A=1\n\n\(line)\n".data) }?.line == 3)
        }
    }

    @Test func aValueThatDoublesStopsAtTheLimit() {
        #expect(failure { try read("A=x\n" + String(repeating: "A=$A$A\n", count: 99)) }?.line == 19)
    }

    @Test func whatIsWrittenComesBackExactly() throws {
        var random = SeededGenerator(seed: 3)
        for _ in 0..<500 {
            let values = (0..<4).map { _ in random.awkwardText() + random.pick(["", "", "\r\n", "${K0}", "$K0"]) }
            let lines = try values.indices.map { try #require(DotEnv.line("K\($0)", values[$0].data)) }
            #expect(try DotEnv(Bytes(lines.joined())).variables.map(\.value.asText) == values)
        }
        #expect(DotEnv.line("A", [0xff]) == nil && DotEnv.line("A", [.nul]) == nil && DotEnv.line("a b", []) == nil)
    }
}
