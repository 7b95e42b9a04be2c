import VaultText

/// A place in decoded text, with its line number.
struct Cursor: Sendable {
    let text: Bytes
    private(set) var offset: Int
    private(set) var line: Int

    init(_ text: Bytes, offset: Int = 0, line: Int = 1) {
        self.text = text
        self.offset = offset
        self.line = line
    }

    var next: UInt8? { offset < text.count ? text[offset] : nil }
    var isAtEnd: Bool { offset >= text.count }
    var isAtLineEnd: Bool { isAtEnd || text[offset] == .lineFeed }

    func sees(_ mark: Unicode.Scalar) -> Bool { next == UInt8(ascii: mark) }
    func sees(word: String) -> Bool { text[offset...].starts(with: word.utf8) }

    mutating func advance() {
        guard offset < text.count else { return }
        if text[offset] == .lineFeed { line += 1 }
        offset += 1
    }

    mutating func skip(_ mark: Unicode.Scalar) -> Bool {
        guard sees(mark) else { return false }
        advance()
        return true
    }

    /// The word must not hold a line end.
    mutating func skip(word: String) -> Bool {
        guard sees(word: word) else { return false }
        offset += word.utf8.count
        return true
    }

    /// Moves past the next `word`, or to the end if there is none.
    mutating func skip(past word: String) -> Bool {
        while !isAtEnd {
            if next == word.utf8.first, skip(word: word) { return true }
            advance()
        }
        return false
    }

    @discardableResult
    mutating func take(while belongs: (UInt8) -> Bool) -> ArraySlice<UInt8> {
        let start = offset
        while offset < text.count, belongs(text[offset]) { advance() }
        return text[start..<offset]
    }

    /// The rest of the line, whose end is passed but not returned.
    @discardableResult
    mutating func takeLine() -> ArraySlice<UInt8> {
        defer { advance() }
        return take { $0 != .lineFeed }
    }

    mutating func skipBlanks() { take { $0.isBlank } }
    mutating func skipSpace() { take { $0.isASCIISpace } }

    func error(_ cause: ImportError.Cause) -> ImportError { ImportError(cause, line: line) }
}
