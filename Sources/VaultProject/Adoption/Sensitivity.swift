import VaultText

/// What a variable's name and value say about whether it is a secret. Doubt makes it one.
package enum Sensitivity: Comparable, Sendable {
    /// One of a closed set of words, or a small number. It may be published.
    case harmless
    /// It only says where or who, as an entry's public fields do. It is not published unasked.
    case setting
    case secret

    package init(name: String, value: Bytes) {
        let words = Self.words(of: name)
        let text = String(decoding: value, as: UTF8.self).lowercased()
        let isCommon = Self.isCommon(text)
        let lastWord = words.last ?? ""
        let isAttribute = Self.attributes.contains(lastWord)
        if value.isEmpty || Self.isBoolean(value) || (isCommon && Self.measures.contains(lastWord)) {
            // TOKEN_TTL and AUTH_ENABLED are about a secret, and hold none.
            self = .harmless
        } else if Self.namesSecret(name) {
            self = Self.algorithms.contains(text) && isAttribute ? .setting : .secret
        } else if Self.algorithms.contains(text) || (Self.measures.contains(lastWord) && UInt32(text) != nil) {
            self = .setting
        } else if Self.isNearSecrets(name) {
            self = isAttribute && Self.isSimple(text) ? .setting : .secret
        } else if isCommon {
            self = .harmless
        } else {
            self = (isAttribute || Self.settings.contains(lastWord)) && Self.isSimple(text) ? .setting : .secret
        }
    }

    /// A switch or a blank is no secret, whatever its name or source: anyone could try them all.
    static func isBoolean(_ value: Bytes) -> Bool {
        value.count <= 5 && booleans.contains(String(decoding: value, as: UTF8.self).lowercased())
    }

    static func suggestsSecret(_ name: String) -> Bool { namesSecret(name) || isNearSecrets(name) }

    private static func namesSecret(_ name: String) -> Bool {
        holds(anyOf: secretStems, in: name) || words(of: name).contains(where: secretWords.contains)
    }

    /// A session or a cookie can be a secret, and has a driver or a domain that is none.
    private static func isNearSecrets(_ name: String) -> Bool { holds(anyOf: nearStems, in: name) }

    private static func holds(anyOf stems: Set<String>, in name: String) -> Bool {
        let joined = Bytes(name.lowercased().utf8)
        return stems.contains { joined.firstRange(of: $0.utf8) != nil }
    }

    private static func isCommon(_ text: String) -> Bool {
        if commonWords.contains(text) || isSmallNumber(text[...]) || isFraction(text) { return true }
        let number = text.prefix { $0.isNumber }
        if isSmallNumber(number), units.contains(String(text.dropFirst(number.count))) { return true }
        let parts = text.split(separator: "-", omittingEmptySubsequences: false).map(String.init)
        return parts.count == 3 && regionAreas.contains(parts[0]) && regionSides.contains(parts[1])
            && ["1", "2", "3", "4"].contains(parts[2])
    }

    /// As large as a port. A leading zero is the mark of a PIN.
    private static func isSmallNumber(_ text: Substring) -> Bool { UInt16(text).map { String($0) == text } == true }

    private static func isFraction(_ text: String) -> Bool {
        text == "1.0" || (text.hasPrefix("0.") && (3...5).contains(text.count) && UInt16(text.dropFirst(2)) != nil)
    }

    /// Short, with nothing that looks random. An address has no login, query or path of its own, where tokens hide.
    private static func isSimple(_ text: String) -> Bool {
        let bytes = Bytes(text.utf8)
        let marks = " ._-/:@,*" + (text.hasPrefix("--") && !suggestsSecret(text) ? "=" : "")
        guard bytes.count <= 80, bytes.allSatisfy({ $0.isASCIIAlphanumeric || marks.utf8.contains($0) }) else {
            return false
        }
        for run in bytes.split(whereSeparator: { !$0.isASCIIAlphanumeric }) {
            guard run.count < (run.contains(where: \.isASCIIDigit) ? 8 : 16) else { return false }
        }
        if bytes.contains(UInt8(ascii: "@")) { return !bytes.contains(.colon) && !bytes.contains(.slash) }
        guard let scheme = bytes.firstRange(of: "://".utf8) else { return true }
        return bytes.split(separator: UInt8(ascii: ",")).allSatisfy { address in
            let path = address.dropFirst(scheme.upperBound + 1).drop { $0 != .slash }.dropFirst()
            let parts = path.split(separator: .slash).map { String(decoding: $0, as: UTF8.self) }
            return path.count <= 2 || parts.allSatisfy(pathWords.contains)
        }
    }

    /// Split at marks and digits, and where lower case turns to upper.
    private static func words(of name: String) -> [String] {
        var spaced = Bytes()
        for byte in name.utf8 {
            if byte.isASCIILetter, !byte.isASCIILowercase, spaced.last?.isASCIILowercase == true {
                spaced.append(.space)
            }
            spaced.append(byte)
        }
        return spaced.split { !$0.isASCIILetter }.map { String(decoding: $0, as: UTF8.self).lowercased() }
    }

    private static func set(_ words: String) -> Set<String> {
        Set(words.split(whereSeparator: \.isWhitespace).map(String.init))
    }

    private static let secretStems = set(
        "pass pwd secret token key cred private salt pepper seed nonce bearer hook mnemonic phrase pincode")
    private static let nearStems = set("auth sign hash cert crypt cipher licen session cookie jwt hmac")
    private static let secretWords = set(
        "pin pins pw psk otp totp mfa code codes combo combination cvv cvc puk ssn dsn sk iv pat answer")
    private static let measures = set(
        """
        enabled disabled required secure ttl timeout lifetime expiry expiration expires in age seconds minutes hours
        days ms length size rounds limit attempts port driver bytes interval delay
        """)
    /// The last words of names that say how a thing is set up, even if that thing is a session or a login.
    private static let attributes = set(
        """
        host hosts hostname domain url uri endpoint origin origins region mode driver adapter provider backend engine
        store path file dir directory type method strategy policy algorithm alg issuer audience scope scopes samesite
        """)
    private static let settings = set(
        """
        port address addr server zone bucket name database db schema user username email from sender env environment
        stage level connection channel mailer format locale lang language tz timezone currency prefix title version
        timeout ttl interval size limit ms seconds client stack disk module options opts queue protocol scheme platform
        model theme folder index topic cluster namespace project bind charset encoding dialect sslmode country brokers
        """)
    private static let algorithms = set(
        "tls ssl starttls hs256 hs384 hs512 rs256 rs384 rs512 es256 eddsa sha256 sha512 bcrypt argon2 argon2id")
    private static let commonWords = set(
        """
        true false yes no on off enabled disabled none null auto -1 trace debug verbose info notice warn warning error
        fatal critical silent dev development local test testing stage staging preview prod production localhost
        127.0.0.1 0.0.0.0 ::1 http https json text utc utf8 utf-8 en
        """)
    private static let booleans = set("true false yes no on off 0 1 null none")
    private static let units = set("ms s m h d w kb mb gb")
    private static let regionAreas = set("us eu ap sa ca me af")
    private static let regionSides = set("north south east west central northeast southeast")
    private static let pathWords = set(
        "api v1 v2 v3 graphql auth oauth oauth2 callback login logout google github static media assets uploads")
}
