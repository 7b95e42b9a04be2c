import VaultCore
import VaultText

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// The preferences file of the R2 Vault app, of which one value matters.
package enum PropertyList {
    private struct Preferences: Decodable {
        enum CodingKeys: String, CodingKey { case sets = "fiaxe.r2credentials" }

        let sets: Bytes?

        init(from decoder: any Decoder) throws {
            let values = try decoder.container(keyedBy: CodingKeys.self)
            if let text = try? values.decode(String.self, forKey: .sets) {
                sets = Bytes(text.utf8)
            } else {
                sets = try values.decodeIfPresent(Data.self, forKey: .sets).map(Bytes.init)
            }
        }
    }

    static func isBinary(_ bytes: Bytes) -> Bool { bytes.starts(with: "bplist0".utf8) }

    static func isXML(_ text: Bytes) -> Bool {
        var cursor = Cursor(text)
        cursor.skipSpace()
        return cursor.sees("<") && cursor.skip(past: "<plist")
    }

    /// Any property list, in a form that cannot make Foundation's decoder run out of stack or memory.
    package static func safeToDecode(_ bytes: Bytes) throws -> Bytes {
        guard isBinary(bytes) else { return try plainElements(of: bytes) }
        try BinaryPropertyListGuard.check(bytes)
        return bytes
    }

    /// The legacy JSON in a binary list, or in the decoded text of an XML one.
    static func legacyJSON(in bytes: Bytes) throws -> Bytes {
        let safe = try safeToDecode(bytes)
        // Foundation's own errors quote the input.
        guard let preferences = try? PropertyListDecoder().decode(Preferences.self, from: Data(safe)) else {
            throw ImportError(.badPropertyList("is damaged, or is not the app's preferences"))
        }
        guard let sets = preferences.sets else { throw ImportError(.nothingFound("key fiaxe.r2credentials")) }
        return sets
    }

    /// Foundation recurses once for each level, without a limit. It gets only tags whose depth was counted here, and
    /// no prologue, comment or CDATA in which it could see other tags than we do.
    private static func plainElements(of text: Bytes) throws -> Bytes {
        var cursor = Cursor(text)
        var output = Bytes()
        var depth = 0
        while true {
            let between = cursor.take { $0 != UInt8(ascii: "<") }
            if depth > 0 { output += between }
            if cursor.skip(word: "<!--") {
                _ = cursor.skip(past: "-->")
                continue
            }
            let start = cursor.offset
            guard cursor.skip(past: ">") else { throw cursor.error(.cutShort("its XML")) }
            let tag = text[start..<cursor.offset].dropFirst().dropLast()
            let isDeclaration = tag.first == UInt8(ascii: "?") || tag.first == UInt8(ascii: "!")
            if isDeclaration, depth == 0 { continue }
            guard !isDeclaration, !tag.contains(UInt8(ascii: "<")) else { throw cursor.error(.expected("a plain tag")) }
            output += text[start..<cursor.offset]
            if tag.first == .slash {
                depth -= 1
            } else if tag.last != .slash {
                depth += 1
            }
            try checked(line: cursor.line, Limit.nesting.check(depth))
            if depth <= 0 { return output }
        }
    }
}
