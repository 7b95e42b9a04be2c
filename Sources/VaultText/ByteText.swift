extension UInt8 {
    @inlinable package var isASCIIDigit: Bool { self >= 0x30 && self <= 0x39 }
    @inlinable package var isASCIILowercase: Bool { self >= 0x61 && self <= 0x7a }
    @inlinable package var isASCIILetter: Bool { (self | 0x20).isASCIILowercase }
    @inlinable package var isASCIIAlphanumeric: Bool { isASCIIDigit || isASCIILetter }
    @inlinable package var isASCIIHexDigit: Bool { isASCIIDigit || (self | 0x20 >= 0x61 && self | 0x20 <= 0x66) }
    /// Space, tab, CR or LF.
    @inlinable package var isASCIISpace: Bool { self == 0x20 || self == 0x09 || self == 0x0a || self == 0x0d }
}

extension String {
    /// Nil for bytes that are not UTF-8. `String(validating:)` looks up generic metadata at each call, so ASCII avoids it.
    @inlinable package init?(ifUTF8 bytes: some Collection<UInt8>) {
        if bytes.reduce(0, |) < 0x80 {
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
        var (left, right) = (self, other)
        return left.withUTF8 { mine in right.withUTF8 { test(UnsafeRawBufferPointer(mine), UnsafeRawBufferPointer($0)) }
        }
    }

    /// Without ASCII white space at either end.
    package var trimmed: String {
        var bytes = utf8.drop(while: \.isASCIISpace)
        while bytes.last?.isASCIISpace == true { bytes = bytes.dropLast() }
        return String(decoding: bytes, as: UTF8.self)
    }
}

package enum PercentEncoding {
    /// Escapes all but RFC 3986's unreserved characters, in upper case.
    package static func encode(_ bytes: Bytes, keepingSlashes: Bool = false) -> String {
        let digits = Bytes("0123456789ABCDEF".utf8)
        var output = Bytes()
        for byte in bytes {
            if byte.isASCIIAlphanumeric || "-._~".utf8.contains(byte) || (keepingSlashes && byte == UInt8(ascii: "/")) {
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
