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

    @Test func emptyRowsStopAtTheLimit() {
        let text = "name,password\n".data + Bytes(repeating: .lineFeed, count: 2_000_001)
        #expect(failure { try Import(text) }?.cause == .mostlyEmpty)
    }
}
