import VaultText

/// Cuts a `.env` file into assignments, and takes off their quotes and escapes. `Expansion` reads each `$` afterwards.
struct DotEnvScanner {
    struct Statement {
        var name = ""
        var line = 0
        /// Nil if the line has only a name.
        var text: Bytes?
        var expands = false
        var isUnset = false
        /// It starts with `export`, so it may be meant for a shell.
        var isExported = false
        /// How a less likely reader would differ.
        var remark: String?
    }

    private var cursor: Cursor
    private let dialect: DotEnv.Dialect?
    private var statement = Statement()
    /// Another assignment follows on this line, as in `export A=1 B=2`.
    private var sharesLine = false

    init(_ text: Bytes, dialect: DotEnv.Dialect?) {
        cursor = Cursor(text)
        self.dialect = dialect
    }

    mutating func next() throws -> Statement? {
        repeat { cursor.skipGap() } while cursor.skip("\n") || cursor.skip(word: "\u{feff}") || skipComment()
        guard !cursor.isAtEnd else { return nil }
        let isExported = sharesLine || cursor.sees(word: "export ") || cursor.sees(word: "export\t")
        statement = Statement(line: cursor.line, isExported: isExported)
        sharesLine = false
        let malformed = cursor.error(.expected("NAME=value; a value of several lines needs quotes"))
        guard !Doubt.isStrayBase64(at: cursor) else { throw malformed }
        var keyword: String?
        (keyword, statement.name) = Self.name(&cursor)
        statement.isUnset = keyword == "unset"
        guard !statement.name.isEmpty else { throw malformed }
        if cursor.isAtLineEnd || (cursor.sees("#") && cursor.text[cursor.offset - 1].isBlank) { return statement }
        let hasSign = cursor.skip("=") || (cursor.skip(":") && (dialect == .compose || cursor.isAtGap))
        guard hasSign, !statement.isUnset else { throw malformed }
        let valueStart = cursor.offset
        cursor.skipGap()
        if cursor.sees("\"") {
            try readDoubleQuoted()
        } else if cursor.sees("'") {
            try readSingleQuoted()
        } else if try !readBackticked() {
            try readBare(isAfterGap: cursor.offset > valueStart)
        }
        return statement
    }

    /// Moves past `[export|unset] NAME`. The name is empty if there is none.
    static func name(_ cursor: inout Cursor) -> (keyword: String?, name: String) {
        func word() -> String {
            defer { cursor.skipGap() }
            let word = cursor.take { $0.isASCIIAlphanumeric || !$0.isASCII || "_.-/[]".utf8.contains($0) }
            let name = word.withoutPadding.asText
            let isPlain = name.unicodeScalars.allSatisfy { $0.isASCII || $0.properties.isXIDContinue }
            return isPlain && word.first != UInt8(ascii: "[") ? name : ""
        }
        let first = word()
        guard first == "export" || first == "unset", !cursor.sees("=") else { return (nil, first) }
        return (first, word())
    }

    private mutating func readBare(isAfterGap: Bool) throws {
        statement.expands = dialect != .literal
        var ahead = self
        let word = ahead.cursor.take { statement.isExported && !$0.isASCIISpace }
        let rest: ArraySlice<UInt8>
        if ahead.startsNextAssignment() {
            (self, rest) = (ahead, word)
        } else {
            rest = cursor.takeLine()
        }
        let comment = rest.indices.first { index in
            guard rest[index] == .hash else { return false }
            if index == rest.startIndex { return isAfterGap && dialect != .compose }
            if dialect == .compose { return rest[index - 1] == .space }
            return rest[index - 1].isBlank || rest[..<index].suffix(2).elementsEqual("\u{a0}".utf8)
        }
        let cut = dialect == .literal ? rest.endIndex : comment ?? rest.endIndex
        let value = rest[..<cut].withoutTrailingSpace
        statement.text = Bytes(value)
        if dialect == nil {
            try refuse(Doubt(bare: value, comment: rest[cut...]))
            statement.remark = statement.remark ?? Doubt.remark(onBare: value, isExported: statement.isExported)
        } else if comment != nil, dialect == .literal {
            statement.remark = "what looks like a comment is kept as part of the value"
        }
    }

    /// Most readers take `\'` for an apostrophe. A shell ends the value there.
    private mutating func readSingleQuoted() throws {
        var shell = self
        let plain = dialect == .compose ? nil : try? shell.takeQuoted(guarding: false)
        if let plain, statement.isExported || !plain.contains(.backslash) {
            (self, statement.text) = (shell, plain)
            return
        }
        let guarded = try plain == nil ? takeQuoted(guarding: true) : try? takeQuoted(guarding: true)
        if plain != nil { self = shell }
        statement.text = plain ?? guarded
        let differ = plain != nil && guarded != nil && plain != guarded
        if differ || statement.text?.holds("\\\\") == true { try refuse(.backslashInSingleQuotes) }
    }

    private mutating func readDoubleQuoted() throws {
        var plain = self
        var text: Bytes
        var doubt: Doubt?
        do {
            text = try takeQuoted(guarding: true)
            doubt = Doubt(doubleQuoted: text, name: statement.name)
        } catch {
            // As in "C:\data\", where the last backslash hides the closing quote.
            guard dialect != .compose, let path = try? plain.takeQuoted(guarding: false), path.last == .backslash
            else { throw error }
            (self, text, doubt) = (plain, path, .windowsPath)
        }
        try refuse(doubt)
        statement.expands = dialect != .literal
        let staysAsWritten = dialect == .literal && doubt != nil && doubt != .doubleDollar
        statement.text = staysAsWritten || !text.contains(.backslash) ? text : unescaped(text)
    }

    /// Backticks are quotes to node's dotenv. False if they are part of a bare value.
    private mutating func readBackticked() throws -> Bool {
        guard dialect != .compose, cursor.sees("`") else { return false }
        var ahead = self
        guard let text = try? ahead.takeQuoted(guarding: false) else { return false }
        if statement.isExported { try refuse(.command) }
        (self, statement.text) = (ahead, text)
        statement.remark = "backticks are read as quotes, as in node's dotenv; Compose and python-dotenv keep them"
        return true
    }

    /// With `guarding`, a backslash hides the next character, and is itself dropped only before the quote.
    private mutating func takeQuoted(guarding: Bool) throws -> Bytes {
        let mark = cursor.next
        var text = Bytes()
        cursor.advance()
        while true {
            text += cursor.take { $0 != mark && !(guarding && $0 == .backslash) }
            guard let byte = cursor.next else { throw ImportError(.unclosedQuote, line: statement.line) }
            cursor.advance()
            if byte == .backslash, let hidden = cursor.next {
                text += hidden == mark ? [hidden] : [byte, hidden]
                cursor.advance()
            } else if byte == .apostrophe, !guarding, cursor.skip(word: "\\''") || cursor.skip(word: "\"'\"'") {
                // A shell's two ways to put an apostrophe between quotes.
                text.append(.apostrophe)
            } else if byte == mark {
                break
            }
        }
        if dialect == .compose || startsNextAssignment() { return text }
        cursor.skipGap()
        guard cursor.isAtLineEnd || skipComment() else {
            throw ImportError(.textAfterQuote(line: cursor.line), line: statement.line)
        }
        return text
    }

    private mutating func unescaped(_ text: Bytes) -> Bytes {
        var rest = text[...]
        var result = Bytes()
        while let byte = rest.popFirst() {
            guard byte == .backslash, let letter = rest.popFirst() else {
                result.append(byte)
                continue
            }
            if let escape = zip("abfnrtv\\".utf8, "\u{7}\u{8}\u{c}\n\r\t\u{b}\\".utf8).first(where: { $0.0 == letter })
            {
                result.append(escape.1)
                if statement.isExported, letter != .backslash { statement.remark = "a shell would keep the backslash" }
            } else if letter == .dollar {
                result += statement.expands ? [.dollar, .dollar] : [.dollar]
            } else if letter == UInt8(ascii: "`"), dialect != .compose {
                result.append(letter)
                statement.remark = "\\` is read as `, as in a shell; Compose and python-dotenv keep the backslash"
            } else if letter == UInt8(ascii: "0") {
                let digits = rest.prefix(3).prefix(while: \.isASCIIDigit)
                rest = rest[digits.endIndex...]
                let code = digits.count == 3 ? UInt8(digits.asText, radix: 8) : nil
                result += code.map { Bytes(Unicode.Scalar($0).utf8) } ?? [.backslash] + digits
            } else {
                result += [byte, letter]
                if letter == .lineFeed { statement.remark = "a shell would join the lines at the backslash" }
            }
        }
        return result
    }

    private mutating func startsNextAssignment() -> Bool {
        guard statement.isExported, dialect == nil else { return false }
        var ahead = cursor
        sharesLine =
            !ahead.take(while: \.isBlank).isEmpty
            && ahead.take(while: \.isVariableNamePart).first?.isASCIIDigit == false && ahead.sees("=")
        if sharesLine { statement.remark = "the line is read as several assignments, as in a shell" }
        return sharesLine
    }

    private mutating func skipComment() -> Bool {
        guard cursor.sees("#") else { return false }
        cursor.takeLine()
        return true
    }

    private func refuse(_ doubt: Doubt?) throws {
        if let doubt, dialect == nil { throw ImportError(.inDoubt(doubt), line: statement.line) }
    }
}

extension Cursor {
    fileprivate var isAtGap: Bool { isAtLineEnd || next?.isASCIISpace == true }

    /// Moves past what Compose takes for white space within a line.
    fileprivate mutating func skipGap() {
        repeat {
            take { $0 == .space || ((0x09...0x0d).contains($0) && $0 != .lineFeed) }
        } while next == 0xc2 && (skip(word: "\u{a0}") || skip(word: "\u{85}"))
    }
}

extension ArraySlice<UInt8> {
    fileprivate var withoutTrailingSpace: ArraySlice<UInt8> {
        guard let last, last <= .space || !last.isASCII else { return self }
        let space = asText.unicodeScalars.reversed().prefix(while: \.properties.isWhitespace)
        return dropLast(space.reduce(0) { $0 + $1.utf8.count })
    }
}
