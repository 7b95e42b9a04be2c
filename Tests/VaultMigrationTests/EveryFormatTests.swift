import TestSupport
import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct EveryFormatTests {
    private static let textSamples = [
        "legacy-array.json", "legacy-xml.plist", "legacy-keychain.hex", "windows.env", "nested.json", "rclone.conf",
        "aws-credentials.ini", "iam.csv", "keepassxc.csv", "bitwarden.csv", "1password.csv", "chrome.csv",
        "json-records.json", "csv-headers.csv", "env-backticks.env", "rclone-settings.conf",
    ]

    @Test(arguments: textSamples)
    func theWayTextIsSavedMakesNoDifference(name: String) throws {
        let text = try TextDecoding.decode(sample(name)).asText
        let little: Bytes = text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
        let big: Bytes = text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
        let texts = [
            "\u{feff}" + text, text.replacing("\n", with: "\r\n"), text.replacing("\n", with: "\r"),
            "\n \n\(text)\n\n", "```text\n\(text)\n```\n", text.trimmed,
        ]
        let wide: Bytes = ("\u{feff}" + text).unicodeScalars.flatMap { withUnsafeBytes(of: $0.value, Bytes.init) }
        let clean = try Import(text).entries
        for bytes in texts.map(\.data) + [little, big, [0xff, 0xfe] + little, [0xfe, 0xff] + big, wide] {
            #expect(try Import(bytes).entries == clean)
        }
    }

    @Test func aLoneCarriageReturnEndsLinesOnlyIfItEndsTheFirst() throws {
        #expect(try Import("name,password\ra,\"x\ny\"\r").fields("a") == ["value": "x\ny"])
        #expect(try Import("A='x\ry'\nB=1\n").fields("A") == ["value": "x\ry"])
        #expect(try Import("A=1\r\nB='x\ry'\r\n").fields("B") == ["value": "x\ry"])
    }

    @Test func aFenceKeepsLineNumbers() {
        #expect(failure { try Import("\n```\nA=1\nB='\n```") } == ImportError(.unclosedQuote, line: 4))
    }

    @Test func brokenEncodingsAreNamed() {
        #expect(failure { try Import([0xff, 0xfe, 0x41, 0, 0, 0xd8]) }?.cause == .notUnicode(encoding: "UTF-16"))
        let cutShort: Bytes = [0xff, 0xfe] + "A\0=\01\02".data
        #expect(failure { try Import(cutShort) }?.cause == .notUnicode(encoding: "UTF-16"))
        #expect(failure { try Import("A=1\rB=".data + [0xe9]) } == ImportError(.notUnicode(encoding: "UTF-8"), line: 2))
        #expect(failure { try Import("\u{7f}ELF\0\0") }?.cause == .notText)
    }

    @Test func limitsHold() {
        let keys = (0..<300).map { "\"k\($0)\":1" }.joined(separator: ",")
        #expect(failure { try Import("[{\(keys)}]") }?.cause == .refused(.pastLimit(.fields)))
        let longName = String(repeating: "A", count: 513) + "=1"
        #expect(failure { try Import(longName) }?.cause == .refused(.pastLimit(.nameBytes)))
    }

    @Test(arguments: textSamples + ["legacy-binary.plist"])
    func damageGivesValidEntriesOrAnErrorWithoutASecret(name: String) throws {
        var random = SeededGenerator(seed: 7)
        let original = try sample(name)
        let secrets = try Import(original).entries.compactMap { $0.content.text("secretAccessKey") } + ["pw1"]
        for _ in 0..<150 {
            let damaged = random.mutated(original)
            if let error = failure({ try Import(damaged) }) {
                #expect(!secrets.contains { error.description.contains($0) })
            } else {
                let result = try Import(damaged)
                #expect(Set(result.names).count == result.entries.count)
                #expect(try Import(Export(result.entries, format: .json).bytes).entries == result.entries)
            }
        }
    }
}
