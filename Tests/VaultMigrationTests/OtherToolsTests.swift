import TestSupport
import Testing
import VaultCore

@testable import VaultMigration

struct OtherToolsTests {
    @Test func aWindowsEnvFile() throws {
        let result = try Import(sample: "windows.env")
        #expect(result.entries.count == 10)
        #expect(result.entries == (try Import(sample: "windows.env.expected.json").entries))
        #expect(result.fields("BLOCK") == ["value": "line 1\nline 2"])
    }

    @Test(arguments: ["[Exported]", "Keys = prod"])
    func aTitleMayLookLikeAnotherFormat(title: String) throws {
        #expect(try Import("\(title)\n\nname,url,username,password\nmail,,me,pw\n").names == ["mail"])
        #expect(try Import("A=1\nB=name,url,username,password\n").names == ["A", "B"])
    }

    @Test func nestedJSONBecomesFolders() throws {
        let result = try Import(sample: "nested.json")
        #expect(result.names == ["API_KEY", "db/port", "db/ratio", "db/tls", "hosts/0", "hosts/1"])
        #expect(result.fields("db/ratio") == ["value": "1.50"])
        #expect(result.warnings == ["line 3: skipped 'db/replica', which is null"])
        #expect(failure { try Import(#"{"a/b": 1, "a": {"b": 2}}"#) }?.cause == .repeated("an entry's name"))
    }

    @Test func anEnvironmentInJSONIsNotASet() throws {
        let text = #"{"AWS_ACCESS_KEY_ID": "k", "AWS_SECRET_ACCESS_KEY": "s", "ACCOUNT_ID": "a", "BUCKET_NAME": "b"}"#
        #expect(try Import(text).entries.count == 4)
        #expect(try Import(sample("legacy-single.json"), format: .flatJSON).entries.count == 4)
    }

    @Test func filesThatAreStillEncryptedAreRefused() {
        #expect(failure { try Import(#"{"a": "ENC[x]", "sops": {"mac": "ENC[y]"}}"#) }?.cause == .encrypted(by: .sops))
        #expect(failure { try Import("A=ENC[x]\nsops_mac=ENC[y]") }?.cause == .encrypted(by: .sops))
        #expect(failure { try Import("# Encrypted\n\nRCLONE_ENCRYPT_V0:\nabc=") }?.cause == .encrypted(by: .rclone))
    }

    @Test func rclone() throws {
        let result = try Import(sample: "rclone.conf")
        #expect(result.names == ["photos"])
        #expect(result.content("photos")?.kind == .r2)
        #expect(
            result.fields("photos").keys.sorted() == ["accessKeyId", "accountId", "jurisdiction", "secretAccessKey"])
        #expect(result.fields("photos")["accountId"] == "ad326cfc17fd72ae0e06185137e202b8")
        #expect(result.fields("photos")["jurisdiction"] == "eu")
        #expect(result.warnings == ["line 8: skipped 'nas', which is not S3"])
    }

    @Test func awsProfilesJoinAcrossBothFiles() throws {
        let result = try Import(sample: "aws-credentials.ini")
        #expect(result.entries.map(\.content.kind) == [.s3, .r2])
        #expect(result.fields("default")["secretAccessKey"] == "made#up;secret/one+")
        #expect(result.fields("default")["region"] == "eu-west-1")
        #expect(result.fields("cdn")["bucketName"] == "media")
        #expect(result.warnings.last == "line 22: skipped 'sso', which has no key")
    }

    @Test func aDoubtfulProfileIsAnError() {
        let half = "[a]\naws_access_key_id = k\n"
        #expect(failure { try Import(half) }?.description == "line 1: 'a' has no secretAccessKey")
        #expect(failure { try Import(half + "aws_access_key_id = j") } == ImportError(.repeated("a setting"), line: 3))
        #expect(failure { try Import(half + "stray") } == ImportError(.expected("name = value"), line: 3))
    }

    @Test func quotesAndCommentsInAProfileGetAWarning() throws {
        let result = try Import("[a]\nAWS_ACCESS_KEY_ID = \"k\"\naws_secret_access_key = s # old\n")
        #expect(result.fields("a") == ["accessKeyId": "k", "secretAccessKey": "s # old"])
        #expect(result.warnings.map { $0.prefix(6) } == ["line 2", "line 3"])
    }

    @Test func iam() throws {
        #expect(try Import(sample: "iam.csv").fields("deploy")["secretAccessKey"] == "made/up+secret/two")
        let plain = try Import("Access key ID,Secret access key\nk,s\n")
        #expect(plain.fields("aws") == ["accessKeyId": "k", "secretAccessKey": "s"])
        #expect(plain.content("aws")?.kind == .s3)
    }

    @Test func keePassXC() throws {
        let result = try Import(sample: "keepassxc.csv")
        #expect(result.names == ["Web/Forum", "Router"])
        #expect(result.fields("Web/Forum").keys.sorted() == ["notes", "otp", "url", "username", "value"])
        #expect(result.fields("Web/Forum")["value"] == "p,\"w\" 1")
        #expect(result.content("Web/Forum")?.text("notes") == "line 1\nline 2")
        #expect(result.warnings == ["skipped the columns Icon, Last Modified, Created"])
    }

    @Test func bitwarden() throws {
        let result = try Import(sample: "bitwarden.csv")
        #expect(result.fields("Web/Forum")["pin"] == "0042")
        #expect(result.fields("Web/Forum")["region"] == "north: 2")
        #expect(result.content("Web/Forum")?.metadata.tags == ["favorite"])
        #expect(result.content("Recovery") == Content(value: "code-1 code-2".data))
        #expect(result.warnings.last == "line 5: skipped 'Blank', which holds nothing")
        let unclear = try Import("name,fields,login_password\na,\"key: one\ntwo\",pw")
        #expect(unclear.fields("a") == ["fields": "key: one\ntwo", "value": "pw"])
    }

    @Test func onePassword() throws {
        let result = try Import(sample: "1password.csv")
        #expect(result.content("Forum")?.metadata.tags == ["archived", "web", "work"])
        #expect(result.fields("Café")["value"] == "=pw2")
    }

    @Test func browsers() throws {
        #expect(try Import(sample: "chrome.csv").names == ["forum.example.com", "forum.example.com-2"])
        let untitled = try Import("name,url,username,password,note\n,https://u:pw@a.example/x,u, pw \n")
        #expect(untitled.fields("a.example")["value"] == " pw ")
    }

    @Test func aDoubtfulRowIsAnError() {
        let head = "name,password,url\n"
        #expect(failure { try Import(head + "a,p,w,u") } == ImportError(.cellCount(found: 4, expected: 3), line: 2))
        #expect(failure { try Import(head + "a,p") } == ImportError(.cellCount(found: 2, expected: 3), line: 2))
        #expect(failure { try Import(head + "a,\"p,u\nb,p,u") } == ImportError(.unclosedQuote, line: 2))
        #expect(failure { try Import("name,password,Password\na,b,c") } == ImportError(.repeated("a column"), line: 1))
    }

    @Test func quotedCellsComeBackWithEveryDelimiter() throws {
        var random = SeededGenerator(seed: 5)
        for _ in 0..<300 {
            let (delimiter, password) = (random.pick([",", ";", "\t", "|"]), "x" + random.awkwardText())
            let rows = [["Title", "Password"], ["a", "\"" + password.replacing("\"", with: "\"\"") + "\""]]
            let above = random.pick(["", "Passwords, 2026\n\n", "sep=\(delimiter)\n"])
            let text = above + rows.map { $0.joined(separator: delimiter) }.joined(separator: "\n\n")
            #expect(try Import(text).fields("a") == ["value": password])
        }
    }

    @Test func settingsComeBack() throws {
        var random = SeededGenerator(seed: 6)
        for _ in 0..<300 {
            let secret = "x" + random.awkwardText().replacing("\n", with: "") + "x"
            let (indent, equals) = (random.pick(["", "  "]), random.pick(["=", " = ", "\t=", ": "]))
            let text =
                "; c\n[ a ] # c\n\(indent)aws_access_key_id=k\n\(indent)aws_secret_access_key\(equals)\(secret) \n"
            #expect(try Import(text).fields("a") == ["accessKeyId": "k", "secretAccessKey": secret])
        }
    }
}
