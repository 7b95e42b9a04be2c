/// The password inside a URL such as `postgres://app:PASSWORD@db/app`.
package enum URLText {
    /// Nil where `text` is no URL, or one without a password.
    package static func passwordRange(in text: Bytes) -> Range<Int>? {
        // JDBC's schemes have colons in them.
        let scheme = text.prefix(32).prefix { $0.isASCIIAlphanumeric || "+-.:".utf8.contains($0) }
        guard scheme.last == .colon, text[scheme.endIndex...].starts(with: "//".utf8) else { return nil }
        let authority = text[(scheme.endIndex + 2)...].prefix { !endsAuthority($0) }
        guard let end = authority.lastIndex(of: UInt8(ascii: "@")), let colon = authority.firstIndex(of: .colon),
            colon + 1 < end
        else { return nil }
        return colon + 1..<end
    }

    /// With its escapes undone.
    package static func password(in text: Bytes) -> Bytes? {
        passwordRange(in: text).map { PercentEncoding.decode(text[$0]) }
    }

    /// Whether a URL with this password in it, as it is, would name another host or none.
    package static func mustEncode(password: Bytes) -> Bool { password.contains(where: endsAuthority) }

    private static func endsAuthority(_ byte: UInt8) -> Bool { byte <= .space || "/?#".utf8.contains(byte) }
}

extension PercentEncoding {
    /// A `%` that starts no escape stays as it is.
    package static func decode(_ text: ArraySlice<UInt8>) -> Bytes {
        var rest = text
        var bytes = Bytes()
        while let byte = rest.popFirst() {
            guard byte == UInt8(ascii: "%"), case let digits = rest.prefix(2),
                digits.count(where: \.isASCIIHexDigit) == 2,
                let escaped = UInt8(String(decoding: digits, as: UTF8.self), radix: 16)
            else {
                bytes.append(byte)
                continue
            }
            bytes.append(escaped)
            rest = rest.dropFirst(2)
        }
        return bytes
    }
}
