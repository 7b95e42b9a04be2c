import VaultCrypto
import VaultText

/// TOTP, as in RFC 6238.
package struct OneTimePassword: Sendable {
    package enum Fault: Error, Equatable, Sendable, CustomStringConvertible {
        case notBase32, notTimeBased, noSecret, algorithm, digits, period

        package var description: String {
            switch self {
            case .notBase32: "its secret is not base32"
            case .notTimeBased: "only time-based codes (otpauth://totp/) are supported"
            case .noSecret: "it has no secret"
            case .algorithm: "its algorithm is not SHA1, SHA256 or SHA512"
            case .digits: "its digits are not from 6 to 10"
            case .period: "its period is not a positive number of seconds"
            }
        }
    }

    private var key = Bytes()
    private var hmac: @Sendable (Bytes, Bytes) -> Bytes = { Hash.hmacSHA1($0, key: $1) }
    private var digits = 6
    private var period: UInt64 = 30

    /// Reads an `otpauth://` URI, or base32 in any case, with or without padding, spaces and dashes.
    package init(_ stored: Bytes) throws(Fault) {
        // Nothing that counts here depends on case.
        let text = stored.drop(while: \.isASCIISpace).map { $0.isASCIILetter ? $0 | 0x20 : $0 }
        if text.starts(with: "otpauth://".utf8) {
            guard text.starts(with: "otpauth://totp".utf8) else { throw .notTimeBased }
            let query = text.drop { $0 != UInt8(ascii: "?") }.dropFirst().prefix { $0 != UInt8(ascii: "#") }
            for parameter in query.split(separator: UInt8(ascii: "&")) {
                let name = parameter.prefix { $0 != UInt8(ascii: "=") }
                try set(String(decoding: name, as: UTF8.self), to: Self.unescaped(parameter.dropFirst(name.count + 1)))
            }
        } else {
            key = try Self.base32(text)
        }
        guard !key.isEmpty else { throw .noSecret }
    }

    package func code(at time: UInt64) -> String {
        let digest = hmac(withUnsafeBytes(of: (time / period).bigEndian) { Bytes($0) }, key)
        let offset = Int(digest[digest.count - 1] & 15)
        let number = digest[offset..<offset + 4].reduce(0) { $0 << 8 | Int($1) } & 0x7fff_ffff
        return String((String(repeating: "0", count: digits) + String(number)).suffix(digits))
    }

    package func secondsLeft(at time: UInt64) -> Int { Int(period - time % period) }

    private mutating func set(_ name: String, to value: Bytes) throws(Fault) {
        let text = String(decoding: value, as: UTF8.self).trimmed
        switch (name, text) {
        case ("secret", _): key = try Self.base32(value)
        case ("algorithm", "sha1"), ("algorithm", "sha-1"): break
        case ("algorithm", "sha256"), ("algorithm", "sha-256"): hmac = { Hash.hmacSHA256($0, key: $1) }
        case ("algorithm", "sha512"), ("algorithm", "sha-512"): hmac = { Hash.hmacSHA512($0, key: $1) }
        case ("algorithm", _): throw .algorithm
        case ("digits", _):
            guard let count = Int(text), count >= 6, count <= 10 else { throw .digits }
            digits = count
        case ("period", _):
            guard let seconds = UInt32(text), seconds > 0 else { throw .period }
            period = UInt64(seconds)
        default: break
        }
    }

    private static func unescaped(_ text: ArraySlice<UInt8>) -> Bytes {
        var rest = text
        var bytes = Bytes()
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "%"), let escaped = Hex.decode(Bytes(rest.prefix(2)))?.first {
                bytes.append(escaped)
                rest = rest.dropFirst(2)
            } else {
                bytes.append(byte == UInt8(ascii: "+") ? 0x20 : byte)
            }
        }
        return bytes
    }

    private static func base32(_ text: Bytes) throws(Fault) -> Bytes {
        var symbols = text.filter { !$0.isASCIISpace && $0 != UInt8(ascii: "-") }
        while symbols.last == UInt8(ascii: "=") { symbols.removeLast() }
        var bytes = Bytes()
        var pending = 0
        var bits = 0
        for symbol in symbols {
            switch symbol {
            case UInt8(ascii: "a")...UInt8(ascii: "z"): pending = pending << 5 | Int(symbol - UInt8(ascii: "a"))
            case UInt8(ascii: "2")...UInt8(ascii: "7"): pending = pending << 5 | (Int(symbol - UInt8(ascii: "2")) + 26)
            default: throw .notBase32
            }
            bits += 5
            guard bits >= 8 else { continue }
            bits -= 8
            bytes.append(UInt8(truncatingIfNeeded: pending >> bits))
            pending &= 0xff
        }
        return bytes
    }
}
