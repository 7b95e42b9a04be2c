import VaultText

/// Cuts an env file into assignments as Compose does. `import` reads such files too, but expands nothing and forgives
/// more. Where Compose would drop or mangle part of a value without a word, this refuses.
struct ComposeScanner {
    struct Statement {
        enum Value {
            /// The line has only a name.
            case absent
            case literal(Bytes)
            /// Without its quotes and escapes, and with its `$` still to be read.
            case expandable(Bytes, isQuoted: Bool)
        }

        let name: String
        let value: Value
        let place: Place
    }

    private let path: String
    private var rest: Substring.UnicodeScalarView
    private var line = 1

    init(_ bytes: Bytes, path: String) throws(ProjectError) {
        self.path = path
        let lines = bytes.split(separator: .lineFeed, omittingEmptySubsequences: false)
        if let bad = lines.firstIndex(where: { $0.contains(.nul) || String(ifUTF8: $0) == nil }) {
            throw .malformed(Place(path: path, line: bad + 1), cause: "this is not UTF-8 text; save the file as UTF-8")
        }
        if lines.count == 1, bytes.dropLast().contains(.carriageReturn) {
            throw .malformed(Place(path: path, line: 1), cause: "the lines end in CR alone; save them with LF or CRLF")
        }
        rest = String(decoding: bytes, as: UTF8.self)[...].unicodeScalars
        if rest.first == "\u{feff}" { advance() }
    }

    mutating func next() throws(ProjectError) -> Statement? {
        while true {
            take { $0.properties.isWhitespace }
            guard rest.first == "#" else { break }
            take { $0 != "\n" }
        }
        guard !rest.isEmpty else { return nil }
        let place = Place(path: path, line: line)
        var name = takeName()
        if name == "export", rest.first.map(ProjectFile.isInVariableName) == true { name = takeName() }
        if !name.isEmpty, rest.isEmpty || rest.first == "\n" {
            return Statement(name: name, value: .absent, place: place)
        }
        guard !name.isEmpty, let sign = advance(), sign == "=" || sign == ":" else {
            throw .malformed(place, cause: "this line is not NAME=value; a value of several lines needs quotes")
        }
        take(while: Self.isBlank)
        guard let quote = rest.first, quote == "'" || quote == "\"" else {
            return Statement(name: name, value: .expandable(takeBareValue(), isQuoted: false), place: place)
        }
        guard let text = takeQuoted(by: quote) else { throw .malformed(place, cause: "the quote is never closed") }
        take(while: Self.isBlank)
        guard rest.isEmpty || rest.first == "\n" || rest.first == "#" else {
            throw .malformed(Place(path: path, line: line), cause: "text follows the quote that closes \(name)")
        }
        let value: Statement.Value = quote == "'" ? .literal(text) : .expandable(Self.unescaped(text), isQuoted: true)
        return Statement(name: name, value: value, place: place)
    }

    private mutating func takeName() -> String {
        defer { take(while: Self.isBlank) }
        return String(take(while: ProjectFile.isInVariableName))
    }

    /// Only a space starts a comment, and only after the value has begun.
    private mutating func takeBareValue() -> Bytes {
        var text = take { $0 != "\n" }
        if let comment = zip(text.indices, text.dropFirst()).first(where: { text[$0] == " " && $1 == "#" }) {
            text = text[..<comment.0]
        }
        while text.last?.properties.isWhitespace == true { text = text.dropLast() }
        return Bytes(Substring(text).utf8)
    }

    /// A backslash guards the next character, and is itself dropped only before the quote.
    private mutating func takeQuoted(by quote: Unicode.Scalar) -> Bytes? {
        advance()
        var text = Bytes()
        while var scalar = advance() {
            if scalar == quote { return text }
            if scalar == "\\", let guarded = advance() {
                if guarded != quote { text += scalar.utf8 }
                scalar = guarded
            }
            text += scalar.utf8
        }
        return nil
    }

    private static func unescaped(_ text: Bytes) -> Bytes {
        let backslash = UInt8(ascii: "\\")
        var rest = text[...]
        var result = Bytes()
        while let byte = rest.popFirst() {
            guard byte == backslash, let letter = rest.popFirst() else {
                result.append(byte)
                continue
            }
            switch Unicode.Scalar(letter) {
            case "a": result += "\u{7}".utf8
            case "b": result += "\u{8}".utf8
            case "f": result += "\u{c}".utf8
            case "n": result.append(.lineFeed)
            case "r": result.append(.carriageReturn)
            case "t": result.append(.tab)
            case "v": result += "\u{b}".utf8
            case "\\": result.append(backslash)
            case "$": result += "$$".utf8
            case "0":
                let digits = rest.prefix(3).prefix(while: \.isASCIIDigit)
                rest = rest[digits.endIndex...]
                let code = digits.count == 3 ? UInt8(String(decoding: digits, as: UTF8.self), radix: 8) : nil
                result += code.map { Bytes(Unicode.Scalar($0).utf8) } ?? [backslash] + digits
            default: result += [backslash, letter]
            }
        }
        return result
    }

    private static func isBlank(_ scalar: Unicode.Scalar) -> Bool {
        " \t\r\u{b}\u{c}\u{85}\u{a0}".unicodeScalars.contains(scalar)
    }

    @discardableResult
    private mutating func advance() -> Unicode.Scalar? {
        if rest.first == "\n" { line += 1 }
        return rest.popFirst()
    }

    @discardableResult
    private mutating func take(while matches: (Unicode.Scalar) -> Bool) -> Substring.UnicodeScalarView {
        let taken = rest.prefix(while: matches)
        line += taken.count { $0 == "\n" }
        rest = rest[taken.endIndex...]
        return taken
    }
}
