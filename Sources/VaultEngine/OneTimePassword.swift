import VaultCrypto
import VaultText

/// TOTP, as in RFC 6238, and Steam's form of it.
package struct OneTimePassword: Sendable {
    package enum Fault: Error, Equatable, Sendable, CustomStringConvertible {
        case notBase32, notTimeBased, noSecret, notASeed, algorithm, digits, period, encoder, garbled

        package var description: String {
            switch self {
            case .notBase32: "its secret is not base32"
            case .notTimeBased: "only time-based codes (otpauth://totp/) are supported"
            case .noSecret: "it has no secret"
            case .notASeed: "it looks like a password or a phrase, not like a seed"
            case .garbled: "one of its parameters is given twice, or is run together with another"
            case .encoder: "its encoder is not Steam's, the only one that is supported"
            case .algorithm: "its algorithm is not SHA1, SHA256 or SHA512"
            case .digits: "its digits are not from 6 to 10"
            case .period: "its period is not a positive number of seconds"
            }
        }
    }

    private static let steamAlphabet = Bytes("23456789BCDFGHJKMNPQRTVWXY".utf8)
    private static let steamLength = 5
    /// 80 bits, the least that services hand out.
    private static let shortestSeed = 16
    private static let mostParameters = 100

    private var key = Bytes()
    private var hmac: @Sendable (Bytes, Bytes) -> Bytes = { Hash.hmacSHA1($0, key: $1) }
    private var digits = 6
    private var period: UInt64 = 30
    private var isSteam = false

    /// Reads an `otpauth://` or `steam://` URI, or base32 in any case, with or without padding, spaces and dashes.
    /// Letters alone are base32 too, so what `mayBePassword` must also have the shape of a seed.
    package init(_ stored: Bytes, mayBePassword: Bool = false) throws(Fault) {
        // Seeds and their parameters mean the same in any case.
        let text = stored.drop(while: \.isASCIISpace).map { $0.asciiLowercased }
        if text.starts(with: "otpauth://".utf8) {
            isSteam = text.starts(with: "otpauth://steam".utf8)
            guard isSteam || text.starts(with: "otpauth://totp".utf8) else { throw .notTimeBased }
            for (name, value) in try Self.parameters(of: text) { try set(name, to: value) }
            guard isSteam || digits >= 6 else { throw .digits }
        } else if text.starts(with: "steam://".utf8) {
            isSteam = true
            key = try Self.base32(Bytes(text.dropFirst("steam://".utf8.count)))
        } else {
            key = try Self.base32(text)
            guard Self.isGroupedEvenly(stored), !mayBePassword || Self.hasShapeOfSeed(stored) else { throw .notASeed }
        }
        guard !key.isEmpty else { throw .noSecret }
    }

    package func code(at time: UInt64) -> String {
        let digest = hmac(withUnsafeBytes(of: (time / period).bigEndian) { Bytes($0) }, key)
        let offset = Int(digest[digest.count - 1] & 15)
        let number = digest[offset..<offset + 4].reduce(0) { $0 << 8 | Int($1) } & 0x7fff_ffff
        if isSteam {
            let base = Self.steamAlphabet.count
            let places = sequence(first: number) { $0 / base }.prefix(Self.steamLength)
            return String(decoding: places.map { Self.steamAlphabet[$0 % base] }, as: UTF8.self)
        }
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
        case ("encoder", "steam"), ("issuer", "steam"): isSteam = true
        case ("encoder", ""): break
        case ("encoder", _): throw .encoder
        case ("digits", _):
            guard let count = Int(text), count >= Self.steamLength, count <= 10 else { throw .digits }
            digits = count
        case ("period", _):
            guard let seconds = UInt32(text), seconds > 0 else { throw .period }
            period = UInt64(seconds)
        default: break
        }
    }

    /// Services print a seed in groups of one length, of which the last may be shorter. Words differ.
    private static func isGroupedEvenly(_ text: Bytes) -> Bool {
        let lengths = text.split { !$0.isASCIIAlphanumeric }.map(\.count)
        return lengths.dropLast().allSatisfy { $0 == lengths.first } && lengths.last ?? 0 <= lengths.first ?? 0
    }

    /// Long enough, of a length that whole bytes give, in one case, and not just lower-case letters.
    private static func hasShapeOfSeed(_ text: Bytes) -> Bool {
        let symbols = text.filter(\.isASCIIAlphanumeric)
        guard symbols.count >= shortestSeed, ![1, 3, 6].contains(symbols.count % 8) else { return false }
        guard symbols.contains(where: \.isASCIILowercase) else { return true }
        return !symbols.contains(where: \.isASCIIUppercase) && symbols.contains(where: \.isASCIIDigit)
    }

    /// A URI that went through a web page has `&amp;`, and an issuer may hold a raw `#` or `?`. A parameter that is
    /// lost there gives a wrong code, so each of these marks ends a parameter, and one inside another is a fault.
    private static func parameters(of uri: Bytes) throws(Fault) -> [(name: String, value: Bytes)] {
        let decisive = ["secret", "algorithm", "digits", "period", "encoder"]
        var found: [(name: String, value: Bytes)] = []
        for parameter in uri.split(whereSeparator: "?&;#".utf8.contains).dropFirst() {
            let text = PercentEncoding.decode(parameter.map { $0 == UInt8(ascii: "+") ? .space : $0 }[...])
            let name = String(decoding: text.prefix { $0 != .equalsSign }, as: UTF8.self).trimmed
            let value = Bytes(text.drop { $0 != .equalsSign }.dropFirst())
            let others = decisive.contains(name) ? value : text
            let isBuried = decisive.contains { others.firstRange(of: "\($0)=".utf8) != nil }
            let isRepeated = decisive.contains(name) && found.contains { $0.name == name && $0.value != value }
            guard !isBuried, !isRepeated, found.count < mostParameters else { throw .garbled }
            // "Steam #2" is some other issuer.
            let isCut = name == "issuer" && uri[parameter.endIndex...].first.map("?;#".utf8.contains) == true
            if text.contains(.equalsSign), !isCut { found.append((name, value)) }
        }
        return found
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
