import TestSupport
import Testing
import VaultCore
import VaultEnvironment
import VaultProject
import VaultText

private func read(_ files: String..., inherited: [String] = []) throws(ProjectError) -> ComposeEnvironment {
    var environment = ComposeEnvironment(inherited: inherited.map { Bytes($0.utf8) })
    for file in files { try environment.read(Bytes(file.utf8), path: ".env") }
    return environment
}

extension ComposeEnvironment {
    fileprivate var texts: [String] {
        variables.map { "\($0.name)=" + String(decoding: $0.value.bytes, as: UTF8.self) }
    }
}

/// The expected values are those that Compose gives, which the interop tests hold it to.
@Suite struct ComposeEnvironmentTests {
    @Test(arguments: [
        ("a#b #c", "a#b"), ("  x \r", "x"), (#"a\nb"#, #"a\nb"#), (#""a\n\$S\"\z\0101""#, "a\n$S\"\\zA"),
        (#"'$S\n\'' # note"#, #"$S\n'"#), ("\"x\r\ny\"", "x\r\ny"), ("$S.${S}$$S$ $1", "s.s$S$ $1"),
        ("${E:-d}|${E-d}|${U-d}|${S:+p}|${E:+p}|${E+p}|${S:?m}", "d||d|p||p|s"), ("${U:-${S}x}y}", "sxy}"),
        ("${S:-${U:?x}}", "s"), ("'$(x)'", "$(x)"), ("$$(x)", "$(x)"),
    ])
    func readsAValue(text: String, value: String) throws {
        let environment = try read("E=\nS=s\nexport A = \(text)\n")
        #expect(environment.texts.last == "A=" + value && environment.warnings.isEmpty)
    }

    @Test func aLaterFileOverridesAndSeesAnEarlierOne() throws {
        #expect(try read("\u{feff}A=1\nB: $A", "C=$A\nA=${A}2").texts == ["A=12", "B=1", "C=1"])
    }

    @Test func theShellFillsOnlyGapsAndIsNamed() throws {
        let environment = try read("A=file\nB=$A $HOME\nUSER\nUNSET\n", inherited: ["A=shell", "HOME=/h", "USER=u"])
        #expect(environment.texts == ["A=file", "B=file /h", "USER=u"])
        #expect(environment.warnings.count == 3 && environment.warnings[0].contains(".env:2: B takes HOME"))
    }

    @Test(arguments: [
        ("P=1\nURL=$P\nP=2", "URL keeps the P of .env:1, not that of .env:3"),
        ("export A=1 B_KEY=2", "rest of the line"),
        ("A=`a #b`", "backtick"), ("A= # note", "or #"), ("A=vault://a", "stored as text"),
    ])
    func aSurprisingReadingEarnsAWarning(file: String, words: String) throws {
        #expect(try read(file).warnings.map { $0.contains(words) } == [true])
    }

    @Test func aDollarInAPasswordEarnsAWarningWithoutIt() throws {
        let environment = try read("P=pa$sword")
        #expect(environment.texts == ["P=pa"])
        #expect(environment.warnings.count == 1 && !environment.warnings[0].contains("sword"))
    }

    @Test(arguments: [
        ("B=$(hunter2)", "$(…)"), ("B=\"hunter2", "never closed"), ("B='a'hunter2", "text follows"),
        ("B=${hunter2", "cannot read"), ("B=${U:?hunter2}", "requires U"), ("hunter2 + x", "not NAME=value"),
        ("hunter2AbCdEfG==", "part of a value"), ("PATH=hunter2", "cannot set"), ("B=hunter2\0", "UTF-8"),
        ("B=ENC[AES256_GCM,data:hunter2]", "encrypted by sops"), (#"B="\0000""#, "NUL"),
        ("B=" + String(repeating: "${U:-", count: 99) + String(repeating: "}", count: 99), "deep"),
    ])
    func aRefusalHasItsLineAndNoValue(line: String, cause: String) throws {
        let error = #expect(throws: ProjectError.self) { try read("A=1\n\(line)\n") }
        guard case .malformed(let place, let found) = error else { throw try #require(error) }
        #expect(place.line == 2 && found.contains(cause) && !found.contains("hunter2"), "\(found)")
    }

    @Test func aValueThatDoublesStopsAtTheLimit() {
        let error = #expect(throws: ProjectError.self) { try read("A=x\n" + String(repeating: "A=$A$A\n", count: 99)) }
        #expect(
            error == .malformed(Place(path: ".env", line: 18), cause: "A is past the 128 KiB that a variable holds"))
    }
}

@Suite struct AdoptionPlanTests {
    private func plan(_ file: String, plain: Set<String> = []) throws(ProjectError) -> AdoptionPlan {
        try AdoptionPlan([("dev", read(file, inherited: ["HOME=/h"]))], plain: plain)
    }

    private func vars(_ plan: AdoptionPlan) throws -> [String: String] {
        let section = try ProjectFile(parsing: plan.projectText, path: "vault.yaml").environment(named: "dev").section
        return Dictionary(uniqueKeysWithValues: section.vars.map { ($0.name, $0.text) })
    }

    @Test(arguments: [
        (Sensitivity.harmless, "PORT=3000 DEBUG=True LOG=warn NODE_ENV=production API_KEY= TOKEN_TTL=15m R=eu-west-1"),
        (.setting, "DB_HOST=db.internal appName=Shop APP_URL=https://example.com/ MAIL_FROM=a@example.com"),
        (.secret, "PIN=1234 doorCode=1234 DB_PASS=true apiKey=1 X=0042 X=65536 X=word TOKEN_HOST=a SMTP_PW=test"),
        (.harmless, "ENABLE_AUTH=true SESSION_ENCRYPT=false SAMPLE_RATE=0.25"),
        (.setting, "SESSION_DRIVER=file NEXTAUTH_URL=http://localhost:3000/api/auth JWT_ALG=HS256 MAX_SIZE=10485760"),
        (.secret, "AUTH=true SESSION=1 SESSION_ID=word BASIC_AUTH=a:b AUTH_URL=https://a/abcdef DB_PASS=tls X=0.1234"),
        (.secret, "JWT_ISSUER=a1b2c3d4e5 DB_ENCRYPTION=word PIN_SIZE=10485760 ALARM_COMBO=1234"),
        (.secret, "DB_URL=pg://a:b@c HOOK_URL=https://a.example API_URL=https://a.example/abcdef API_URL=http://a?b"),
        (.secret, "DB_USER=a1b2c3d4e5 TOKEN_TTL=word DB_URL=a:b@c/d HOSTS=http://a,http://b/abcdef"),
    ])
    func judgesByNameAndValue(expected: Sensitivity, lines: String) {
        for parts in lines.split(separator: " ").map({ $0.split(separator: "=", omittingEmptySubsequences: false) }) {
            #expect(Sensitivity(name: String(parts[0]), value: Bytes(parts[1].utf8)) == expected, "\(parts)")
        }
    }

    @Test func optionsAreASettingUnlessOneNamesASecret() {
        #expect(Sensitivity(name: "NODE_OPTIONS", value: Bytes("--max-old-space-size=4096".utf8)) == .setting)
        #expect(Sensitivity(name: "MYSQL_OPTIONS", value: Bytes("--password=word".utf8)) == .secret)
    }

    @Test func whatIsMadeFromASecretOrMatchesOneIsStored() throws {
        let made = try plan("PIN=123\nPORT=${PIN}4\nOTHER=51234\nFREE=80\nDIR=$HOME\n")
        #expect(made.environments[0].placements.map(\.sensitivity) == [.secret, .secret, .setting, .harmless, .secret])
    }

    @Test func onlySettingsThatGiveNoSecretAwayAreOffered() throws {
        let file = "DB_PASS=orchard\nPIN=300\nPORT=300\nDB_HOST=orchard.example\nAPP_NAME=Shop\n"
        let offer = try #require(plan(file).offer())
        #expect(try offer.names == ["APP_NAME"] && vars(offer.plan)["APP_NAME"] == "Shop")
    }

    @Test func aPlainValueKeepsItsReferences() throws {
        let file = "PASS=hunter2\nPORT=5432\nHOST=h:$PORT/$PASS\nURL=x://{${PASS}}@${HOST}${U:-/d}\n"
        let found = try vars(plan(file, plain: ["URL", "HOST"]))
        #expect(found["URL"] == "x://{{{ vault://$env/PASS }}}@h:5432/{{ vault://$env/PASS }}/d")
    }

    @Test(arguments: [
        "PASS=hunter2\nURL=x://hunter2@h", "PASS=old\nURL=$PASS\nPASS=new", "URL=$HOME", "URL='{{ vault://a }}'",
    ])
    func plainIsRefusedWhereItWouldLeakOrChangeAValue(file: String) throws {
        let error = #expect(throws: ProjectError.self) { try plan(file, plain: ["URL"]) }
        guard case .cannotBePlain("URL", _) = error else { throw try #require(error) }
    }

    /// A stored value such as `dev` is bound to occur in the file's own words. So no stored value may be one of its
    /// texts, and none of 3 bytes or more may be inside one.
    @Test(arguments: 0..<300) func noStoredValueAppearsInTheProjectFile(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let names = ["PORT", "DEBUG", "DB_HOST", "PIN", "API_KEY", "x", "LOG_LEVEL", "TOKEN_TTL", "Db_Pass", "APP_URL"]
        let words = ["1", "80", "300", "3000", "true", "info", "dev", "development", "", "a b", "é", "\\n", "#", ": "]
        let token = "tok" + String(random.number(1_000_000..<9_000_000))
        func file() -> String {
            (0..<random.number(1..<12)).map { _ in
                let parts = (0..<random.pick([1, 1, 1, 2, 3])).map { _ in
                    random.pick(words + words + [token, "${\(random.pick(names))}", "${U:-\(token)}"])
                }
                let quote = random.pick(["", "", "\"", "'"])
                return "\(random.pick(names))=\(quote)\(parts.joined())\(quote)\n"
            }.joined()
        }
        let sources = try [("dev", read(file())), ("prod", read(file(), file()))]
        let made = try AdoptionPlan(sources)
        let stored = Dictionary(
            uniqueKeysWithValues: try made.entries().map { ($0.name.text, $0.content["value"] ?? []) })
        #expect(made.projectText.firstRange(of: token.utf8) == nil)
        let project = try ProjectFile(parsing: made.projectText, path: "vault.yaml")
        for (name, source) in sources {
            let vars = try project.environment(named: name).section.vars
            #expect(vars.count == source.variables.count)
            for variable in source.variables {
                let text = try Bytes(#require(vars.first { $0.name == variable.name }).text.utf8)
                if let value = stored["\(name)/\(variable.name)"] {
                    #expect(value == variable.value.bytes && text == Bytes("vault://$env/\(variable.name)".utf8))
                } else {
                    #expect(text == variable.value.bytes)
                    #expect(!stored.values.contains { $0 == text || ($0.count >= 3 && text.firstRange(of: $0) != nil) })
                }
            }
        }
    }

    @Test(arguments: [
        "~", "null", "a: b", "a:", "- x", "#", "\"\\", "a\r\n\tb", "\u{85}\u{2028}\u{feff}\u{7f}", "é😀", " ", "{a}",
        "*a", "<<", "---",
    ])
    func anyPlainTextComesBack(text: String) throws {
        #expect(
            try vars(plan("A='\(text) '\nB='x\(text)x'\n", plain: ["A", "B"])) == ["A": text + " ", "B": "x\(text)x"])
        guard !text.hasSuffix("\\") else { return }
        #expect(try vars(plan("A='\(text)'\n", plain: ["A"])) == ["A": text])
    }
}
