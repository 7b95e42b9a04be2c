import TestSupport
import Testing
import VaultCore
import VaultEnvironment
import VaultMigration
import VaultProject
import VaultText

private func read(_ files: String..., dialect: DotEnv.Dialect? = nil, inherited: [String] = []) throws(ProjectError)
    -> EnvironmentFiles
{
    var environment = EnvironmentFiles(dialect: dialect, inherited: inherited.map { Bytes($0.utf8) })
    for file in files { try environment.read(Bytes(file.utf8), path: ".env") }
    return environment
}

extension EnvironmentFiles {
    fileprivate var texts: [String] {
        variables.map { "\($0.name)=" + String(decoding: $0.value, as: UTF8.self) }
    }
}

@Suite struct EnvironmentFilesTests {
    @Test(arguments: [
        #"{"A": "x\n$B #c", "B": 5432, "C": true, "D": null}"#, "A: \"x\\n$B #c\"\nB: 5432\nC: true\nD:\n",
        "---\nA: |-\n  x\n  $B #c\nB: '5432'\nC: true\n",
        #"[{"key": "A", "value": "x\n$B #c", "tags": []}, {"key": "B", "value": "5432"}, {"key": "C", "value": "true"}]"#,
    ])
    func flatDocumentsAreTakenAsTheyStand(file: String) throws {
        #expect(try read(file).texts == ["A=x\n$B #c", "B=5432", "C=true"])
    }

    @Test(arguments: [
        ("P=1\nURL=$P\nP=2", "URL keeps the P of .env:1, not that of .env:3"), ("A=vault://a", "stored as text"),
        ("UID=1000", "a shell cannot set UID"), ("a.b=1", "a shell cannot set a.b"),
    ])
    func aSurpriseEarnsAWarning(file: String, words: String) throws {
        #expect(try read(file).warnings.contains { $0.contains(words) })
    }

    @Test(arguments: [
        ("A=1\nB=pa$hunter2", "bareDollar"), ("A=1\nPATH=hunter2", "cannot set"), ("A=1\na/b=hunter2", "only letters"),
        ("A=1\nB=ENC[AES256_GCM,data:hunter2]\nC=$x", "sops"), ("{\n\"B\": \"\\u0000\"}", "NUL"),
        ("A: 1\nB: {C: hunter2}", "notFlat"), ("A=1\nB=" + String(repeating: "x", count: 1 << 17), "128 KiB"),
    ])
    func aRefusalHasItsLineAndNoValue(file: String, cause: String) throws {
        let found: (line: Int?, cause: String) =
            switch #expect(throws: ProjectError.self, performing: { try read(file) }) {
            case .malformed(let place, let cause): (place.line, cause)
            case .unreadable(let error): (error.line, "\(error.cause)")
            default: (nil, "")
            }
        #expect(found.line == 2 && found.cause.contains(cause) && !found.cause.contains("hunter2"), "\(found)")
    }
}

@Suite struct AdoptionPlanTests {
    private func plan(_ file: String, plain: Set<String> = []) throws(ProjectError) -> AdoptionPlan {
        try AdoptionPlan([("dev", read(file, dialect: .compose, inherited: ["HOME=/h"]))], plain: plain)
    }

    private func vars(_ plan: AdoptionPlan) throws -> [String: String] {
        let section = try ProjectFile(parsing: plan.projectText, path: "vault.yaml").environment(named: "dev").section
        return Dictionary(uniqueKeysWithValues: section.vars.map { ($0.name, $0.text) })
    }

    @Test(arguments: [
        (Sensitivity.harmless, "PORT=3000 DEBUG=True LOG=warn NODE_ENV=production API_KEY= TOKEN_TTL=15m R=eu-west-1"),
        (.setting, "DB_HOST=db.internal appName=Shop APP_URL=https://example.com/ MAIL_FROM=a@example.com"),
        (.secret, "PIN=1234 doorCode=1234 DB_PASS=test apiKey=12 X=0042 X=65536 X=word TOKEN_HOST=a SMTP_PW=test"),
        (
            .harmless,
            "ENABLE_AUTH=true SESSION_ENCRYPT=false SAMPLE_RATE=0.25 USE_SECRET=false TOKEN=0 DB_PASSWORD=null"
        ),
        (.setting, "SESSION_DRIVER=file NEXTAUTH_URL=http://localhost:3000/api/auth JWT_ALG=HS256 MAX_SIZE=10485760"),
        (.secret, "AUTH=word SESSION=12 SESSION_ID=word BASIC_AUTH=a:b AUTH_URL=https://a/abcdef DB_PASS=tls X=0.1234"),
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

    @Test func aBooleanUnderASecretsNameSealsNoOther() throws {
        #expect(try plan("HAS_SECRET=false\nDEBUG=false\nCOPY=${HAS_SECRET}\n").entries().isEmpty)
    }

    @Test func aPasswordInAURLIsEncodedFromThenOn() throws {
        let found = try vars(plan("PASS=hunter2\nURL=pg://a:${PASS}@h/d?k=${PASS}\n", plain: ["URL"]))
        #expect(found["URL"] == "pg://a:{{ vault://$env/PASS | url }}@h/d?k={{ vault://$env/PASS | url }}")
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
        "PASS=hunter2\nURL=x://hunter2@h", "PASS=old\nURL=$PASS\nPASS=new", "URL=$HOME",
        "PASS=a/b\nURL=x://u:${PASS}@h", "URL='{{ vault://a }}'",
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
        let sources = try [("dev", read(file(), dialect: .compose)), ("prod", read(file(), file(), dialect: .compose))]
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
                    #expect(value == variable.value && text == Bytes("vault://$env/\(variable.name)".utf8))
                } else {
                    #expect(text == variable.value)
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
