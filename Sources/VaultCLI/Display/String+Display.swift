import VaultCore
import VaultSystem
import VaultText

extension String {
    /// With control characters, and those that reorder text, written as escapes. Stored text cannot then drive the
    /// terminal or forge a line.
    var printable: String {
        guard utf8.contains(where: { $0 < .space || $0 >= .delete }) else { return self }
        var text = ""
        for scalar in unicodeScalars {
            switch scalar {
            case "\n": text += "\\n"
            case "\r": text += "\\r"
            case "\t": text += "\\t"
            case _ where scalar.isUnsafeToShow:
                text += "\\u{\(String(scalar.value, radix: 16))}"
            default: text.unicodeScalars.append(scalar)
            }
        }
        return text
    }

    /// With the digits of any secret key left out. Errors name entries and paths, and a key can be given as one.
    var withoutKeys: String {
        var bytes = [UInt8](utf8)
        for prefix in KeyText.secretPrefixes {
            for found in bytes.ranges(of: prefix.utf8).reversed() {
                let digits = bytes[found.upperBound...].prefix { $0.isASCIIHexDigit }
                if !digits.isEmpty { bytes.replaceSubrange(digits.indices, with: "…".utf8) }
            }
        }
        let marks = bytes.ranges(of: "PRIVATE KEY-----".utf8)
        if let first = marks.first {
            let end = marks.count.isMultiple(of: 2) ? marks[marks.count - 1].upperBound : bytes.endIndex
            bytes.replaceSubrange(first.upperBound..<end, with: "…".utf8)
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// The columns that a terminal gives the text. Colour codes take none.
    var displayWidth: Int {
        guard utf8.contains(where: { $0 >= 0x80 || $0 == 0x1b }) else { return utf8.count }
        var width = 0
        var isInCode = false
        for character in self {
            if isInCode || character == "\u{1b}" {
                isInCode = character.unicodeScalars.first != "m"
            } else {
                // Joined emoji show as one.
                width += min(2, character.unicodeScalars.reduce(0) { $0 + Terminal.columns(of: $1) })
            }
        }
        return width
    }

    /// Makes the commands in a message or an example follow the name that the binary is installed under.
    func renamingProgram(to program: String, inShellLine: Bool = false) -> String {
        guard program != "vault" else { return self }
        return split(separator: " ", omittingEmptySubsequences: false).map { word in
            let isCommand = word == "`vault" || (inShellLine && (word == "vault" || word.hasSuffix("(vault")))
            return isCommand ? word.dropLast(5) + program : String(word)
        }.joined(separator: " ")
    }
}

/// As "1 entry" or "3 entries".
func counted(_ count: Int, _ one: String, _ many: String? = nil) -> String {
    "\(count) \(count == 1 ? one : many ?? one + "s")"
}
