import TestSupport
import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct PropertyListTests {
    /// A binary list with one-byte references and two-byte offsets, whose top is the first object.
    private static func binary(_ objects: [Bytes]) -> Bytes {
        var (body, table) = ("bplist00".data, Bytes())
        for object in objects {
            table += [UInt8(body.count >> 8), UInt8(body.count & 255)]
            body += object
        }
        var trailer = Bytes(repeating: 0, count: 32)
        (trailer[6], trailer[7], trailer[15]) = (2, 1, UInt8(objects.count))
        (trailer[30], trailer[31]) = (UInt8(body.count >> 8), UInt8(body.count & 255))
        return body + table + trailer
    }

    private static func xml(_ body: String) -> String { "<plist version=\"1.0\"><dict>\(body)</dict></plist>" }

    @Test func aCycleIsRefused() {
        #expect(failure { try Import(Self.binary([[0xa1, 0]])) }?.cause == .refused(.pastLimit(.nesting)))
    }

    @Test func sharedPartsCannotMultiply() {
        let doubling: [Bytes] = (1...50).map { [0xa2, $0, $0] }
        let error = failure { try Import(Self.binary(doubling + [[0x09]])) }
        #expect(error?.cause == .badPropertyList("repeats its own parts too often"))
    }

    @Test func aLengthPastTheFileIsRefused() {
        let error = failure { try Import(Self.binary([[0x4f, 0x13] + Bytes(repeating: 0xff, count: 8)])) }
        #expect(error?.cause == .badPropertyList("is damaged or cut short"))
    }

    @Test(arguments: [
        "<array>", "<array><!-- </array> -->", "<array a='</array>'>", "<array><![CDATA[</array>]]>", "<plist>",
    ])
    func deepXMLIsRefused(level: String) {
        #expect(failure { try Import(Self.xml("<key>a</key>" + String(repeating: level, count: 20_000))) } != nil)
    }

    @Test(arguments: ["&#99999999999999999999;", "&#xFFFFFFFFFFFFFFFFF;", "&#xD800;", "&#x110000;", "&#;", "&", "&a"])
    func badEntitiesAreRefused(entity: String) {
        #expect(failure { try Import(Self.xml("<key>\(entity)</key><string>\(entity)</string>")) } != nil)
    }

    @Test func otherPreferencesNameTheMissingKey() {
        let error = failure { try Import(Self.xml("<key>a</key><array/><!-- note --><key>b</key><true/>")) }
        #expect(error?.cause == .nothingFound("key fiaxe.r2credentials"))
    }

    @Test func theJSONMayBeAString() throws {
        let json = try sample("legacy-single.json").asText
        #expect(try Import(Self.xml("<key>fiaxe.r2credentials</key><string>\(json)</string>")).names == ["r2/media"])
    }

    @Test func randomObjectsNeverCrashTheDecoder() {
        var random = SeededGenerator(seed: 4)
        let key: Bytes = [0x5f, 0x10, 19] + "fiaxe.r2credentials".data
        for _ in 0..<3000 {
            let objects: [Bytes] = (0..<2).map { _ in
                random.bytes(1) + (0..<32).map { _ in random.pick([0, 1, 2, 3, 0x10, 0xff]) }
            }
            let top: Bytes = [0xd2, 1, random.pick([1, 2, 3]), 2, 3]
            #expect(failure { try Import(Self.binary([top, key] + objects)) } != nil)
        }
    }
}
