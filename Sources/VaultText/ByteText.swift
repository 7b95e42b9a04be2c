extension UInt8 {
    @inlinable package var isASCII: Bool { self < 0x80 }
    @inlinable package var isASCIIDigit: Bool { self >= UInt8(ascii: "0") && self <= UInt8(ascii: "9") }
    @inlinable package var isASCIILowercase: Bool { self >= UInt8(ascii: "a") && self <= UInt8(ascii: "z") }
    @inlinable package var isASCIIUppercase: Bool { self >= UInt8(ascii: "A") && self <= UInt8(ascii: "Z") }
    @inlinable package var isASCIILetter: Bool { isASCIILowercase || isASCIIUppercase }
    @inlinable package var isASCIIAlphanumeric: Bool { isASCIIDigit || isASCIILetter }
    @inlinable package var isASCIIHexDigit: Bool {
        isASCIIDigit || (isASCIILetter && asciiLowercased <= UInt8(ascii: "f"))
    }
    @inlinable package var isASCIISpace: Bool {
        self == .space || self == .tab || self == .lineFeed || self == .carriageReturn
    }
    @inlinable package var asciiLowercased: UInt8 { isASCIIUppercase ? self | 0x20 : self }
}

extension Unicode.Scalar {
    /// C0, DEL and C1.
    package var isControl: Bool { self < " " || ("\u{7f}"..."\u{9f}").contains(self) }

    /// Whether it could drive a terminal, end a line or reorder the text around it.
    package var isUnsafeToShow: Bool {
        switch self {
        case "\u{61c}", "\u{200e}", "\u{200f}", "\u{2028}"..."\u{202e}", "\u{2066}"..."\u{2069}": true
        default: isControl
        }
    }
}

extension String {
    /// Nil for bytes that are not UTF-8. `String(validating:)` looks up generic metadata at each call, so ASCII avoids it.
    @inlinable package init?(ifUTF8 bytes: some Collection<UInt8>) {
        if bytes.reduce(0, |).isASCII {
            self.init(decoding: bytes, as: UTF8.self)
        } else {
            self.init(validating: bytes, as: UTF8.self)
        }
    }

    /// Equality of UTF-8, where `==` would also accept another composition.
    package func hasSameBytes(as other: String) -> Bool {
        utf8.count == other.utf8.count && compareBytes(with: other) { $0.isEqual(to: $1) }
    }

    package func precedesInBytes(_ other: String) -> Bool { compareBytes(with: other) { $0.precedes($1) } }

    @inline(__always)
    private func compareBytes(
        with other: String, by test: (UnsafeRawBufferPointer, UnsafeRawBufferPointer) -> Bool
    ) -> Bool {
        var left = self
        var right = other
        return left.withUTF8 { mine in right.withUTF8 { test(UnsafeRawBufferPointer(mine), UnsafeRawBufferPointer($0)) }
        }
    }

    /// Without ASCII white space at either end. `FoundationEssentials` has no trimming.
    package var trimmed: String {
        var bytes = utf8.drop(while: \.isASCIISpace)
        while bytes.last?.isASCIISpace == true { bytes = bytes.dropLast() }
        return String(decoding: bytes, as: UTF8.self)
    }
}

/// `FoundationEssentials` escapes only the parts of a URL, by other rules than a signature needs, and never bytes.
package enum PercentEncoding {
    /// Escapes all but RFC 3986's unreserved characters, in upper case.
    package static func encode(_ bytes: Bytes, keepingSlashes: Bool = false) -> String {
        let digits = Bytes("0123456789ABCDEF".utf8)
        var output = Bytes()
        for byte in bytes {
            if byte.isASCIIAlphanumeric || "-._~".utf8.contains(byte) || (keepingSlashes && byte == .slash) {
                output.append(byte)
            } else {
                output += [UInt8(ascii: "%"), digits[Int(byte >> 4)], digits[Int(byte & 15)]]
            }
        }
        return String(decoding: output, as: UTF8.self)
    }
}

package enum ShellQuoting {
    /// One word for a POSIX shell, whatever the bytes are. A shell cannot hold a NUL.
    package static func quote(_ bytes: Bytes) -> Bytes {
        let mark = UInt8(ascii: "'")
        var output = [mark]
        for byte in bytes {
            if byte == mark { output += "'\\''".utf8 } else { output.append(byte) }
        }
        return output + [mark]
    }

    /// As `quote`, but a word that needs no quotes gets none.
    package static func word(_ text: String) -> String {
        let isPlain = !text.isEmpty && text.utf8.allSatisfy { $0.isASCIIAlphanumeric || "_./:+@,-".utf8.contains($0) }
        return isPlain ? text : String(decoding: quote(Bytes(text.utf8)), as: UTF8.self)
    }
}
