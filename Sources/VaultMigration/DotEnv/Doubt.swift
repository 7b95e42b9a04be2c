import VaultText

/// Why a line of `.env` could well mean two values: Compose and python-dotenv differ on it, or both would mangle it.
package enum Doubt: String, Sendable {
    case bareDollar = "a $ stands before a name that is not set: Compose drops both, and python-dotenv keeps them"
    case doubleDollar = "Compose reads $$ as one $, and python-dotenv as two"
    case braces = "a ${ starts no reference to a variable that is set"
    case command = "the value holds a command, which only a shell would run"
    case backslashInSingleQuotes = "programs differ on what a backslash means there between single quotes"
    case windowsPath = "the backslashes may be part of a path or a name, but double quotes make them escapes"
    case rareEscape = "the double quotes hold an escape that programs read differently, or that is seldom meant"
    case hash = "what follows the # may be a comment, or part of the value"
    case flattenedKey = "the \\n in this key may stand for line breaks, but without quotes it stays as text"
    case curlyQuotes = "the curly quotes may be meant as quotes, but programs keep them in the value"

    init?(bare value: ArraySlice<UInt8>, comment: ArraySlice<UInt8>) {
        // `vault env` writes a value bare where it holds one of these, and means it as it stands.
        var mayBeOurs: Bool { value.contains(.apostrophe) || value.last == .backslash || Bytes(value).holds("\\\\") }
        if value.contains(.dollar), Bytes(value).holds("$$") {
            self = .doubleDollar
        } else if !comment.isEmpty, Self.mayContinue(value, in: comment) {
            self = .hash
        } else if value.starts(with: "-----BEGIN ".utf8), Bytes(value).holds("-----\\n"), !mayBeOurs {
            self = .flattenedKey
        } else if value.starts(with: "“".utf8) || value.starts(with: "‘".utf8), !mayBeOurs {
            self = .curlyQuotes
        } else {
            return nil
        }
    }

    /// `text` has its escapes still, but for those of the quote.
    init?(doubleQuoted text: Bytes, name: String) {
        guard text.contains(where: { $0 == .backslash || $0 == .dollar }) else { return nil }
        var escapes = Set<Unicode.Scalar>()
        var hasDoubleDollar = false
        var startsWord = false
        var rest = text[...]
        while let byte = rest.popFirst() {
            if byte == .backslash, let letter = rest.popFirst() {
                escapes.insert(Unicode.Scalar(letter))
                if "abfnrtv".utf8.contains(letter), rest.first?.isASCIIAlphanumeric == true { startsWord = true }
            }
            if byte == .dollar, rest.first == .dollar { hasDoubleDollar = true }
        }
        let has = { (letters: String) in letters.unicodeScalars.contains(where: escapes.contains) }
        // One who writes `\p` for itself does not mean `\n` or `\\` as an escape either.
        let mixes = has("nrt\\") && !escapes.isSubset(of: "nrt\\$`u/\n".unicodeScalars)
        if mixes || (startsWord && Self.isPathOrLogin(text, name: name)) {
            self = .windowsPath
        } else if has("abfv0'") {
            self = .rareEscape
        } else if hasDoubleDollar {
            self = .doubleDollar
        } else {
            return nil
        }
    }

    /// Padded base64 on a line of its own would pass for a name with no value, and put the secret in every listing.
    static func isStrayBase64(at start: Cursor) -> Bool {
        var cursor = start
        let word = cursor.take(while: \.isBase64Part)
        cursor.take { $0.isASCIISpace && $0 != .lineFeed }
        guard word.count >= 16, word.last == .equalsSign, cursor.isAtLineEnd, word.count.isMultiple(of: 4),
            !word.dropLast(2).contains(.equalsSign)
        else { return false }
        return word.contains(where: \.isASCIILowercase) && word.contains(where: \.isASCIIUppercase)
            && (word.contains(where: \.isASCIIDigit) || word.dropLast().last == .equalsSign)
    }

    /// Where Compose and python-dotenv agree on a bare value, but another program would not.
    static func remark(onBare value: ArraySlice<UInt8>, isExported: Bool) -> String? {
        if value.contains(.hash) { return "the # is kept as part of the value; node's dotenv would cut it there" }
        let holdsShellSyntax =
            value.first == UInt8(ascii: "~") || value.contains { $0.isBlank || "\\'\"`;&|<>".utf8.contains($0) }
        let holdsAssignment = value.drop { !$0.isBlank }.contains(.equalsSign) || Bytes(value).holds("; export ")
        if holdsAssignment || value.last == .backslash || (isExported && holdsShellSyntax) {
            return "the rest of the line is taken as the value; a shell would read it otherwise"
        }
        // Before a letter, it is likelier to be part of a Windows path.
        let holdsEscape = zip(value, value.dropFirst()).contains { $0 == .backslash && !$1.isASCIIAlphanumeric }
        guard holdsEscape || Bytes(value).holds("\\u00") else { return nil }
        return "a backslash is kept as part of the value; a shell, systemd and Java would read it as an escape"
    }

    /// As in `{"room":"ops #2"}`, `plum #47` and `COLOR= #ff0000`, but not `TTL=300 #5 minutes`.
    private static func mayContinue(_ value: ArraySlice<UInt8>, in comment: ArraySlice<UInt8>) -> Bool {
        let next = comment.dropFirst().first
        let words = comment.dropFirst().withoutOuterSpace
        if !value.count(where: { $0 == .quote }).isMultiple(of: 2), words.contains(.quote) { return true }
        guard value.isEmpty else { return next?.isASCIIDigit == true && !value.allSatisfy(\.isASCIIDigit) }
        return next?.isASCIISpace == false && !words.contains(where: \.isBlank)
            && (words.contains(where: \.isASCIIDigit) || words.allSatisfy(\.isASCIIHexDigit))
    }

    private static func isPathOrLogin(_ text: Bytes, name: String) -> Bool {
        let start = text.prefix { $0 != .backslash }
        let isDrive =
            start.last == .colon && start.dropLast().last?.isASCIILetter == true
            && start.dropLast(2).last?.isASCIIAlphanumeric != true
        let isVariable = start.first == UInt8(ascii: "%") && start.last == start.first
        return isDrive || isVariable || [".", ".."].contains(start.asText) || text.starts(with: "\\\\".utf8)
            || ["path", "dir", "folder", "file", "user", "username", "login"].contains(where: name.folded.hasSuffix)
    }
}
