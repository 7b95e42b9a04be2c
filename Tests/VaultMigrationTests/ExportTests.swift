import TestSupport
import Testing
import VaultCore
import VaultCrypto
import VaultText

@testable import VaultMigration

struct ExportTests {
    private static func entry(_ random: inout SeededGenerator, number: Int) throws -> NamedContent {
        var content = Content(kind: random.pick(Kind.allCases))
        for name in content.kind.requiredFields + ["=" + random.awkwardText().asLabel] {
            let binary = random.bytes(random.number(0..<6))
            let text = random.awkwardText().data
            content[name] = random.pick([binary, text, text + "\r\n".data])
        }
        if random.number(0..<2) == 0 {
            content.set(Field("count", "-1.50".data, isLiteral: true))
            content.metadata.note = random.awkwardText() + "\r"
            content.metadata.owner = "@ops"
            content.metadata.tags = ["a, b", "c"]
            content.metadata.expires = Timestamp(seconds: Int64(random.number(0..<2_000_000_000)))
            content.metadata.position = UInt32(number)
        }
        return NamedContent(
            try EntryName(random.awkwardText().asLabel.trimmingPrefix(while: { $0 == "/" }) + "\(number)"),
            try content.validated())
    }

    @Test(arguments: [ExportFormat.json, .csv])
    func everythingComesBack(format: ExportFormat) throws {
        var random = SeededGenerator(seed: 8)
        for _ in 0..<100 {
            let entries = try (0..<random.number(0..<5)).map { try Self.entry(&random, number: $0) }
            #expect(try Import(Export(entries, format: format).bytes).entries == entries)
        }
    }

    @Test func aFileOfVersionOneStaysReadable() throws {
        let result = try Import(sample: "export-v1.json")
        #expect(result.content("tls/key")?["value"] == [0xff, 0])
        #expect(result.content("r2/media")?.field("limit")?.isLiteral == true)
        #expect(try Export(result.entries, format: .json).bytes == sample("export-v1.json"))
    }

    @Test func aNewerVersionIsRefused() {
        let error = failure { try Import(#"{"format": "vault-export", "version": 2, "entries": []}"#) }
        #expect(error?.cause == .newerExport(version: 2))
    }

    @Test func aCSVExportThatLostAColumnIsRefused() {
        let error = failure { try Import("name,kind,field,value\na,secret,value,/wA=\n") }
        #expect(error?.description == "line 1: the header has no column 'encoding'")
    }

    @Test func aProtectedEntryStaysSealed() throws {
        let key = try ProtectionKey(Passphrase(SecretBytes(copying: "pass".data)), KDFParameters(cost: .interactive))
        let plain = Content(value: "hunter2".data)
        let entries = [NamedContent(try EntryName("a"), try plain.protected(with: key))]
        let exported = try Export(entries, format: .json).bytes
        #expect(!exported.asText.contains("hunter2"))
        #expect(try Import(exported).content("a")?.unprotected(with: key) == plain)
        #expect(throws: ExportError.stillProtected(entries[0].name)) { try Export(entries, format: .csv) }
    }

    @Test(arguments: ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "'=1", "＝1"])
    func aFormulaIsWrittenAsText(value: String) throws {
        let entries = [NamedContent(try EntryName("=a"), Content(value: value.data))]
        let exported = try Export(entries, format: .csv).bytes
        var reader = CSVReader(Cursor(try TextDecoding.decode(exported)), delimiter: UInt8(ascii: ","))
        _ = try reader.next()
        #expect(try reader.next()?.cells.map(\.asText) == ["'=a", "secret", "value", "'" + value, ""])
        #expect(try Import(exported).entries == entries)
    }

    @Test func theLegacyArrayHoldsOnlyR2SetsAndOnlyValidLiterals() throws {
        var entries = try Import(sample: "export-v1.json").entries
        entries[0].content.set(Field("limit", #"1, "admin": true"#.data, isLiteral: true))
        let exported = try Export(entries, format: .legacy)
        let sets = try JSONValue.strict(exported.bytes).children.map(\.value)
        #expect(sets.map { $0["limit"]?.string } == [#"1, "admin": true"#])
        #expect(exported.warnings == ["skipped 'tls/key', which is not an R2 set"])
        entries[0].content["limit"] = [0xff]
        #expect(throws: ExportError.notText(field: "limit", in: entries[0].name)) {
            try Export(entries, format: .legacy)
        }
    }
}
