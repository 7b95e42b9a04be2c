import VaultText

/// Rows of RFC 4180, with any one delimiter. Foundation has no reader for them.
struct CSVReader {
    struct Row {
        let cells: [Bytes]
        let line: Int
    }

    static let delimiters = Bytes(",;\t|".utf8)
    /// Room for the empty columns that a spreadsheet leaves behind.
    private static let mostCells = 16_384

    private(set) var cursor: Cursor
    let delimiter: UInt8
    /// Set for a file that was typed with spaces around its delimiters. Otherwise a space may be part of a password.
    var trimsCells = false
    /// Whether `\"` and `\\` inside quotes stand for their second character.
    var takesBackslashEscapes = false

    init(_ cursor: Cursor, delimiter: UInt8) {
        self.cursor = cursor
        self.delimiter = delimiter
    }

    /// The next row that is not blank.
    mutating func next() throws -> Row? {
        while !cursor.isAtEnd {
            var ahead = cursor
            ahead.take { [delimiter] in $0 == delimiter || $0.isBlank }
            if ahead.isAtLineEnd {
                ahead.advance()
                cursor = ahead
                continue
            }
            let line = cursor.line
            var cells = [try cell()]
            while cursor.next == delimiter {
                cursor.advance()
                cells.append(try cell())
                guard cells.count <= Self.mostCells else {
                    throw ImportError(.refused(.pastLimit(.fields)), line: line)
                }
            }
            cursor.advance()
            if cells.contains(where: { !$0.allSatisfy(\.isBlank) }) { return Row(cells: cells, line: line) }
        }
        return nil
    }

    private mutating func cell() throws -> Bytes {
        let start = cursor.offset
        let line = cursor.line
        let delimiter = delimiter
        cursor.take { $0.isBlank && $0 != delimiter }
        guard cursor.skip("\"") else {
            cursor.take { $0 != delimiter && $0 != .lineFeed }
            let text = cursor.text[start..<cursor.offset]
            return Bytes(trimsCells ? text.withoutOuterSpace : text)
        }
        var text = Bytes()
        while true {
            text += cursor.take { [takesBackslashEscapes] in
                $0 != .quote && !(takesBackslashEscapes && $0 == .backslash)
            }
            if cursor.skip("\\"), let escaped = cursor.next {
                text.append(escaped)
                cursor.advance()
                continue
            }
            guard cursor.skip("\"") else { throw ImportError(.unclosedQuote, line: line) }
            guard cursor.skip("\"") else { break }
            text.append(.quote)
        }
        cursor.take { $0.isBlank && $0 != delimiter }
        guard cursor.isAtLineEnd || cursor.next == delimiter else {
            throw ImportError(.textAfterQuote(line: cursor.line), line: line)
        }
        return text
    }
}
