import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct PassEntryTests {
    private func read(_ bytes: Bytes) throws -> Import {
        var importer = Importer(Import.Options())
        try importer.read(passEntry: bytes, named: "a", from: "a.gpg")
        return try importer.finish()
    }

    @Test func aLogin() throws {
        let text = " p: w \nlogin:ann\nurl: x\nurl: y\notpauth://totp/a?secret=GE\nsee https://a.example\n\nat 10:30\n"
        let result = try read(text.data)
        #expect(
            result.fields("a") == [
                "value": " p: w ", "login": "ann", "url": "x", "url-2": "y", "otp": "otpauth://totp/a?secret=GE",
                "notes": "see https://a.example\n\nat 10:30",
            ])
        #expect(result.content("a")?.metadata.note == "")
        #expect(try read(text.replacing("\n", with: "\r\n").data).entries == result.entries)
    }

    @Test(arguments: [
        "-----BEGIN KEY-----\nYQ==\n-----END KEY-----\n".data, "{\n  \"a\": \"b\"\n}\n".data, "A=1\nB=2\n".data,
        "apiVersion: v1\nkind: Config\n".data, [0xff, .lineFeed, 1], [.nul, .lineFeed],
    ])
    func oneSecretOfSeveralLinesIsStoredWhole(bytes: Bytes) throws {
        #expect(try read(bytes).content("a") == Content(value: bytes))
    }

    @Test func aPasswordIsNotTakenForTheStartOfAFileUnannounced() throws {
        let token = String(repeating: "0a", count: 32)
        #expect(try read("\(token)\nann\n".data).fields("a") == ["value": token, "notes": "ann"])
        for first in ["#pw", "p=w"] { #expect(try read("\(first)\nuser=a\nurl=b\n".data).warns("stored whole")) }
        #expect(try read("# keys\nA=1\nB=2\n".data).warnings.isEmpty)
    }

    @Test func aSecretBelowTheFirstLineIsNeverANote() throws {
        #expect(try read("\ncode 1\ncode 2\n".data).content("a") == Content(value: "code 1\ncode 2".data))
        let key = "-----BEGIN PRIVATE KEY-----\nYQ==\n-----END PRIVATE KEY-----\n"
        #expect(try read(("p\n" + key).data).fields("a") == ["value": "p", "key": key])
    }

    @Test func gopassForms() throws {
        #expect(try read("p\n---\nuser: ann\n".data).content("a")?["notes"] == nil)
        #expect(try read("GOPASS-SECRET-1.0\nPassword: p\n".data).fields("a") == ["value": "p"])
        let file = "\nContent-Disposition: attachment; filename=\"a\"\nContent-Transfer-Encoding: Base64\n/wA=\n"
        #expect(try read(file.data).content("a") == Content(value: [0xff, 0]))
    }
}
