import TestSupport
import Testing
import VaultCore
import VaultCrypto
import VaultText

@Suite struct TextTests {
    @Test func composesAccents() {
        #expect(Array(NFC.normalize("e\u{301}").utf8) == [0xc3, 0xa9])
        #expect(Array(NFC.normalize("\u{1112}\u{1161}\u{11ab}").utf8) == [0xed, 0x95, 0x9c])
        #expect(Array(NFC.normalize("\u{212b}").utf8) == [0xc3, 0x85])
    }

    @Test(arguments: ["", "/a", "a/", "a\nb", "a\u{7f}", "a\u{85}", String(repeating: "x", count: 513)])
    func refusesBadNames(text: String) {
        #expect(throws: VaultError.self) { try EntryName(text) }
    }

    @Test func theQuickWaysAgreeWithTheStandardLibrary() {
        var random = SeededGenerator(seed: 2)
        let pieces: [[UInt8]] = [[0], [0x61], [0x7f], [0xc3, 0xa9], [0x65, 0xcc, 0x81], [0xc3], [0xed, 0xa0, 0x80]]
        for _ in 0..<2000 {
            let (one, other) = (random.joined(pieces), random.joined(pieces))
            #expect(
                String(ifUTF8: one).map { Array($0.utf8) } == String(validating: one, as: UTF8.self).map { _ in one })
            guard let left = String(ifUTF8: one), let right = String(ifUTF8: other) else { continue }
            #expect(left.hasSameBytes(as: right) == (one == other))
            #expect(left.precedesInBytes(right) == one.lexicographicallyPrecedes(other))
        }
    }

    @Test func writesAndReadsDates() {
        #expect(Timestamp(seconds: 1_709_210_096).iso == "2024-02-29T12:34:56Z")
        #expect(Timestamp(iso: "2027-03-01")?.seconds == 1_803_859_200)
        for bad in ["2027-02-29", "2027-13-01", "27-03-01", "1969-12-31", "2027-03-01T25:00:00Z"] {
            #expect(Timestamp(iso: bad) == nil)
        }
        var random = SeededGenerator(seed: 1)
        for _ in 0..<500 {
            let time = Timestamp(seconds: Int64(random.number(0..<Int(Timestamp.lastSecond))))
            #expect(Timestamp(iso: time.iso) == time)
        }
    }

    @Test func anAccountIdCannotRedirectTheEndpoint() {
        #expect(R2Endpoint(accountId: "evil.example/#", jurisdiction: nil) == nil)
        let pasted = R2Endpoint(url: "https://abc.eu.r2.cloudflarestorage.com/media")
        #expect(pasted?.url == "https://abc.eu.r2.cloudflarestorage.com")
        #expect(pasted?.bucketName == "media")
    }

    @Test func describingContentShowsNoValue() {
        var dumped = ""
        let content = Content(value: Array("hunter2".utf8))
        dump(content, to: &dumped)
        for text in [dumped, "\(content)"] { #expect(!text.contains("hunter2") && !text.contains("104")) }
    }
}

extension SeededGenerator {
    fileprivate mutating func joined(_ pieces: [[UInt8]]) -> [UInt8] {
        (0..<number(0..<4)).flatMap { _ in pick(pieces) }
    }
}
