import Testing
import VaultCore
import VaultCrypto
import VaultText

@testable import VaultMigration

struct LegacySetsTests {
    private static func set(bucket: String = "media", more: String = "") -> String {
        #"{"accountId":"account-1","accessKeyId":"key-1","secretAccessKey":"hunter2","bucketName":"\#(bucket)"\#(more)}"#
    }

    @Test(arguments: ["legacy-single.json", "legacy-utf16.json", "legacy-commented.json"])
    func readsOneSet(name: String) throws {
        let result = try Import(sample: name)
        #expect(result.names == ["r2/media"])
        #expect(result.content("r2/media")?.kind == .r2)
        #expect(result.fields("r2/media")["accessKeyId"] == "425541c8766b065bc31833d433f7fa26")
        #expect(result.warnings.isEmpty)
    }

    @Test(arguments: ["legacy-array.json", "legacy-binary.plist", "legacy-xml.plist", "legacy-keychain.hex"])
    func theArrayComesBackFromEveryWrapper(name: String) throws {
        let file = try sample(name)
        let encoded = name.hasSuffix(".hex") ? [] : [Base64.encode(file).data, Hex.encode(file).data]
        for bytes in [file] + encoded {
            let result = try Import(bytes)
            #expect(result.names == ["r2/media", "r2/backups", "r2/media-2"])
            let byName = result.entries.sorted { $0.name < $1.name }
            #expect(try Export(byName, format: .legacy).bytes == sample("legacy-array.json"))
        }
    }

    @Test func aMissingFieldNamesTheSet() {
        let error = failure { try Import(sample: "legacy-missing-field.json") }
        #expect(error?.description == "line 8: set 2 has no secretAccessKey")
        let lone = failure { try Import(#"{"accountId": "a", "accessKeyId": "k", "secretAccessKey": null}"#) }
        #expect(lone?.cause == .missingField("secretAccessKey", item: "set 1"))
    }

    @Test func aFileThatIsCutShortNamesTheLine() throws {
        let bytes = try sample("legacy-cut-short.json")
        let lines = bytes.count { $0 == .lineFeed } + 1
        #expect(failure { try Import(bytes) } == ImportError(.cutShort("its JSON"), line: lines))
        let wrapped = failure { try Import(Hex.encode(bytes)) }
        #expect(wrapped?.description == "line \(lines) inside the hex: the file is cut short inside its JSON")
    }

    @Test(arguments: ["legacy-array.json", "legacy-binary.plist", "legacy-xml.plist", "legacy-keychain.hex"])
    func noPrefixOfAFileIsTakenForAShorterList(name: String) throws {
        let bytes = try sample(name)
        for length in stride(from: 0, to: bytes.count - 1, by: 7) {
            #expect(failure { try Import(Bytes(bytes[..<length])) } != nil)
        }
    }

    @Test func unknownFieldsKeepTheirTypeAndSpelling() throws {
        let text = "[" + Self.set(more: #","bucket":" b ","limits":{"a":[1.50,null]},"n":1e3,"text":"1e3""#) + "]"
        let exported = try Export(Import(text).entries, format: .legacy)
        #expect(try JSONValue.strict(exported.bytes).compactText.asText == text)
    }

    @Test func otherSpellingsAndSpacesGiveTheSameSet() throws {
        let text =
            #"{"account_id":" account-1","Access Key ID":"key-1\n","SECRET-ACCESS-KEY":"hunter2\u00a0","Bucket":"media"}"#
        #expect(try Import(text).entries == Import(Self.set()).entries)
        let twice = Self.set(more: #","custom_domain":"a","CustomDomain":"b""#)
        #expect(failure { try Import(twice) }?.cause == .repeated("a field"))
    }

    @Test func placeholdersGetAWarningWithoutTheirValue() throws {
        let warnings = try Import(Self.set()).warnings
        #expect(warnings.count == 1)
        #expect(warnings[0].hasPrefix("'r2/media': accountId is not 32 hex digits"))
        #expect(!warnings[0].contains("hunter2"))
    }

    @Test func numberingLeavesARealBucketItsName() throws {
        let text = "[" + ["a", "a", "a-2", "a", "", "x\\n/"].map { Self.set(bucket: $0) }.joined(separator: ",") + "]"
        #expect(try Import(text).names == ["r2/a", "r2/a-3", "r2/a-2", "r2/a-4", "r2/default", "r2/x"])
    }

    @Test func manyOddSetsGiveFewWarnings() throws {
        let result = try Import("[" + String(repeating: Self.set() + ",", count: 1000) + "]")
        #expect(result.names.last == "r2/media-1000")
        #expect(result.warnings.suffix(2) == ["989 more were renamed or tidied", "990 more look odd"])
        #expect(result.warnings.count == 22)
    }

    @Test func aNameAndAPrefixApply() throws {
        #expect(try Import(Self.set().data, prefix: "old", name: "cdn").names == ["old/cdn"])
        #expect(failure { try Import(sample("legacy-array.json"), name: "x") }?.cause == .notOneEntry(count: 3))
    }

    @Test func onlyAnEmptyListIsEmpty() throws {
        #expect(try Import("[]").warnings == ["the list of sets is empty"])
        for text in ["", " \n", "{}", "null", "[1]", "# only a comment", "hello"] {
            #expect(failure { try Import(text) } != nil)
        }
    }
}
