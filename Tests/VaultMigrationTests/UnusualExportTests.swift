import Testing
import VaultText

@testable import VaultMigration

struct UnusualExportTests {
    @Test(arguments: ["hostname", "Host", "Domain", "Web Address"])
    func aHostNamesAnItemThatHasNoTitle(header: String) throws {
        let rows = "https://wiki.test,ann,made-up-fox-1\nmail.test,ann,made-up-fox-2\n"
        #expect(try Import("\(header),username,password\n" + rows).names == ["wiki.test", "mail.test"])
    }

    @Test func besideATitleItStaysAField() throws {
        #expect(try Import("name,host,password\ndb,db.test,p\n").fields("db") == ["host": "db.test", "value": "p"])
    }

    @Test(arguments: ["name,url,username,password\n", "Access key ID,Secret access key\r\n,\r\n\r\n"])
    func aHeaderAloneHasNoRows(text: String) {
        #expect(failure { try Import(text) } == ImportError(.noRows, line: 1))
    }

    @Test(arguments: ["description", "content"]) func aNoteBesideLoginsIsOneEntry(key: String) throws {
        let result = try Import(
            """
            {"accounts": [{"label": "Wiki", "username": "ann", "password": "made-up-fox-1"}],
            "notes": [{"id": "n1", "label": "Safe", "\(key)": "made-up 12-34", "createdAt": "2020-02-02"}]}
            """)
        #expect(result.values == ["Wiki": "made-up-fox-1", "Safe": "made-up 12-34"])
    }

    @Test func emptyRowsStopAtTheLimit() {
        let text = "name,password\n".data + Bytes(repeating: .lineFeed, count: 2_000_001)
        #expect(failure { try Import(text) }?.cause == .mostlyEmpty)
    }
}
