import VaultText

/// What the servers behind the broker might make of a path.
package enum URLPath {
    /// Nil where an escape is malformed, or the result is not UTF-8.
    package static func decoded(_ text: some StringProtocol) -> String? {
        let (bytes, hasStrayPercent) = unescaped(Bytes(text.utf8))
        return hasStrayPercent ? nil : String(ifUTF8: bytes)
    }

    /// Whether some server could take a part of this decoded path for `.` or `..`. Servers decode again, split at a
    /// backslash, cut a part at `;`, trim it, and fold Unicode's other dots and slashes.
    package static func mayClimb(_ path: String) -> Bool {
        var bytes = Bytes(path.utf8)
        for _ in 0..<4 {
            guard !hasDotPart(folded(bytes)) else { return true }
            let next = unescaped(bytes).bytes
            if next.count == bytes.count { return false }
            bytes = next
        }
        return true
    }

    private static func hasDotPart(_ path: Bytes) -> Bool {
        path.split { $0 == .slash || $0 == UInt8(ascii: "\\") }.contains { part in
            let name = part.prefix { $0 != .nul && !";?#".utf8.contains($0) }.filter { $0 > .space }
            return (1...2).contains(name.count) && name.allSatisfy { $0 == UInt8(ascii: ".") }
        }
    }

    private static func folded(_ bytes: Bytes) -> Bytes {
        guard !bytes.allSatisfy(\.isASCII) else { return bytes }
        return String(decoding: bytes, as: UTF8.self).unicodeScalars.flatMap { scalar -> Bytes in
            switch scalar {
            case "\u{2024}", "\u{fe52}", "\u{ff0e}": Bytes(".".utf8)
            case "\u{2025}", "\u{fe30}": Bytes("..".utf8)
            case "\u{2215}", "\u{fe68}", "\u{ff0f}", "\u{ff3c}": [.slash]
            default: scalar.properties.isWhitespace ? [.space] : Bytes(scalar.utf8)
            }
        }
    }

    private static func unescaped(_ text: Bytes) -> (bytes: Bytes, hasStrayPercent: Bool) {
        let percent = UInt8(ascii: "%")
        guard text.contains(percent) else { return (text, false) }
        var (bytes, rest, hasStrayPercent) = (Bytes(), text[...], false)
        while let byte = rest.popFirst() {
            let digits = rest.prefix(2)
            if byte == percent, digits.count == 2, digits.allSatisfy(\.isASCIIHexDigit),
                let value = UInt8(String(decoding: digits, as: UTF8.self), radix: 16)
            {
                bytes.append(value)
                rest = rest.dropFirst(2)
            } else {
                bytes.append(byte)
                if byte == percent { hasStrayPercent = true }
            }
        }
        return (bytes, hasStrayPercent)
    }
}
