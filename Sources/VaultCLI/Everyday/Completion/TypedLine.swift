import VaultText

/// A command line up to the cursor, split as a shell would split it. Nothing in it is expanded or run.
struct TypedLine {
    private static let (backslash, single, double) = (UInt8(ascii: "\\"), UInt8(ascii: "'"), UInt8(ascii: "\""))

    /// The finished words, without their quotes.
    private(set) var words: [String] = []
    private var word = Bytes()
    private var openQuote: UInt8?
    /// How much of the last word bash leaves in place: it replaces only what follows an open quote or a break.
    private var kept = 0

    var current: String { String(decoding: word, as: UTF8.self) }

    /// `breaks` is bash's `COMP_WORDBREAKS`.
    init(_ line: Bytes, breaks: Bytes) {
        var rest = line[...]
        var isInWord = false
        var afterBreak = 0
        while let byte = rest.popFirst() {
            if byte == openQuote {
                openQuote = nil
                kept = afterBreak
            } else if byte == Self.backslash, openQuote != Self.single {
                guard let next = rest.popFirst(), next != .lineFeed else { continue }
                if openQuote != nil, !Self.isSpecialInDoubleQuotes(next) { word.append(byte) }
                word.append(next)
            } else if openQuote != nil {
                word.append(byte)
            } else if byte == Self.single || byte == Self.double {
                openQuote = byte
                kept = word.count
            } else if byte.isASCIISpace {
                if isInWord { words.append(current) }
                word = []
                kept = 0
                afterBreak = 0
                isInWord = false
                continue
            } else {
                word.append(byte)
                // Readline counts an @ as part of what follows it.
                if breaks.contains(byte) { afterBreak = word.count - (byte == UInt8(ascii: "@") ? 1 : 0) }
                kept = afterBreak
            }
            isInWord = true
        }
    }

    /// What bash must insert for the last word to mean exactly `candidate`. It inserts text as it is.
    func insertion(for candidate: String) -> Bytes {
        candidate.utf8.dropFirst(kept).flatMap { byte -> Bytes in
            switch openQuote {
            case Self.single: return byte == Self.single ? Bytes(#"'\''"#.utf8) : [byte]
            case Self.double:
                if byte == UInt8(ascii: "!") { return Bytes(#""\!""#.utf8) }
                return Self.isSpecialInDoubleQuotes(byte) ? [Self.backslash, byte] : [byte]
            default:
                let isPlain = byte >= 0x80 || byte.isASCIIAlphanumeric || "_./:=+@%,-".utf8.contains(byte)
                return isPlain ? [byte] : [Self.backslash, byte]
            }
        }
    }

    private static func isSpecialInDoubleQuotes(_ byte: UInt8) -> Bool { #"$`"\"#.utf8.contains(byte) }
}
