import VaultCore
import VaultCrypto
import VaultText

/// JSON's grammar. It builds nothing, so that memory does not grow with the number of values. `JSONDecoder` cannot
/// serve: it loses the order of keys, the spelling of numbers and every line, and takes a repeated key in silence.
struct JSONScanner {
    var cursor: Cursor
    /// Whether comments and trailing commas are allowed.
    let isLenient: Bool
    /// Off for text that has been scanned before.
    let checksKeys: Bool

    /// Moves past one value and the white space before it.
    mutating func value(depth: Int) throws -> JSONValue {
        try skipFiller()
        let start = cursor.offset
        let line = cursor.line
        if cursor.sees("{") || cursor.sees("[") {
            try container(depth: depth + 1)
        } else if cursor.sees("\"") {
            try string { _ in }
        } else if cursor.sees("-") || cursor.next?.isASCIIDigit == true {
            try number()
        } else if !cursor.skip(word: "true"), !cursor.skip(word: "false"), !cursor.skip(word: "null") {
            throw unexpected("a JSON value")
        }
        return JSONValue(source: cursor.text, range: start..<cursor.offset, line: line)
    }

    mutating func skipFiller() throws {
        cursor.skipSpace()
        while isLenient, cursor.sees("/") {
            let start = cursor
            if cursor.skip(word: "//") {
                cursor.takeLine()
            } else if cursor.skip(word: "/*") {
                guard cursor.skip(past: "*/") else { throw start.error(.cutShort("a comment")) }
            } else {
                return
            }
            cursor.skipSpace()
        }
    }

    /// Moves to a container's next item, or past its end.
    mutating func hasItem(isFirst: Bool, before closer: Unicode.Scalar) throws -> Bool {
        try skipFiller()
        if cursor.skip(closer) { return false }
        if isFirst { return true }
        guard cursor.skip(",") else { throw unexpected("a comma or \(closer)") }
        try skipFiller()
        return !(isLenient && cursor.skip(closer))
    }

    /// Moves past a key and its colon.
    mutating func key() throws -> Bytes {
        guard cursor.sees("\"") else { throw unexpected("a key in double quotes") }
        var key = Bytes()
        try string { key += $0 }
        try skipFiller()
        guard cursor.skip(":") else { throw unexpected("a colon after the key") }
        return key
    }

    /// Moves past a string, handing over its text in pieces.
    mutating func string(_ receive: (ArraySlice<UInt8>) -> Void) throws {
        cursor.advance()
        while true {
            receive(cursor.take { $0 != .quote && $0 != .backslash && $0 >= .space })
            if cursor.skip("\"") { return }
            if cursor.next == .lineFeed { throw cursor.error(.unclosedQuote) }
            guard cursor.skip("\\") else { throw unexpected("an escape in place of a control character") }
            receive(ArraySlice(try escaped().utf8))
        }
    }

    private mutating func container(depth: Int) throws {
        try checked(line: cursor.line, Limit.nesting.check(depth))
        let isObject = cursor.sees("{")
        cursor.advance()
        var keys = Set<Bytes>()
        var isFirst = true
        while try hasItem(isFirst: isFirst, before: isObject ? "}" : "]") {
            isFirst = false
            if isObject {
                let line = cursor.line
                let key = try key()
                if checksKeys, !keys.insert(key).inserted { throw ImportError(.repeated("a key"), line: line) }
                try checked(line: line, Limit.entries.check(keys.count))
            }
            _ = try value(depth: depth)
        }
    }

    private mutating func number() throws {
        _ = cursor.skip("-")
        if !cursor.skip("0") { try digits() }
        if cursor.skip(".") { try digits() }
        if cursor.skip("e") || cursor.skip("E") {
            _ = cursor.skip("+") || cursor.skip("-")
            try digits()
        }
    }

    private mutating func digits() throws {
        guard !cursor.take(while: \.isASCIIDigit).isEmpty else { throw unexpected("a digit") }
    }

    private mutating func escaped() throws -> Unicode.Scalar {
        if cursor.skip("u") {
            var units = [try codeUnit()]
            if UTF16.isLeadSurrogate(units[0]), cursor.skip(word: "\\u") { units.append(try codeUnit()) }
            guard let scalar = String(validating: units, as: UTF16.self)?.unicodeScalars.first else {
                throw unexpected("both halves of a surrogate pair")
            }
            return scalar
        }
        for (mark, scalar) in zip("\"\\/nrtbf".unicodeScalars, "\"\\/\n\r\t\u{8}\u{c}".unicodeScalars) {
            if cursor.skip(mark) { return scalar }
        }
        throw unexpected("a JSON escape after the backslash")
    }

    private mutating func codeUnit() throws -> UTF16.CodeUnit {
        guard let pair = Hex.decode(Bytes(cursor.text[cursor.offset...].prefix(4))), pair.count == 2 else {
            throw unexpected("four hex digits after \\u")
        }
        for _ in 0..<4 { cursor.advance() }
        return UInt16(pair[0]) << 8 | UInt16(pair[1])
    }

    private func unexpected(_ wanted: String) -> ImportError {
        cursor.error(cursor.isAtEnd ? .cutShort("its JSON") : .expected(wanted))
    }
}
