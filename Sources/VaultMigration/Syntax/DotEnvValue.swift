import VaultText

/// Reads what follows the `=` of one assignment in a `.env` file.
struct DotEnvValue {
    private(set) var cursor: Cursor
    private(set) var bytes = Bytes()
    /// Why the program that the file was written for may have seen another value.
    private(set) var doubt: String?
    /// Another assignment follows on this line, as in `export A=1 B=2`.
    private(set) var sharesLine = false

    private let line: Int
    private let isForImport: Bool
    private let isExported: Bool

    init(at start: Cursor, dialect: DotEnv.Dialect, isExported: Bool) throws {
        cursor = start
        line = start.line
        isForImport = dialect == .forImport
        self.isExported = isExported
        cursor.skipBlanks()
        if cursor.skip("\"") {
            try readDoubleQuoted()
        } else if cursor.skip("'") {
            try readSingleQuoted()
        } else if !isForImport || !readBackticked() {
            cursor = start
            readBare()
        }
    }

    private mutating func readDoubleQuoted() throws {
        while true {
            let run = cursor.take { $0 != .quote && $0 != .backslash }
            bytes += run
            if isForImport, expands(run) { doubt = Self.expansion }
            if cursor.skip("\"") { break }
            guard cursor.skip("\\") else { throw ImportError(.unclosedQuote, line: line) }
            bytes.append(escaped())
        }
        guard skipRestOfLine() else { throw ImportError(.textAfterQuote(line: cursor.line), line: line) }
    }

    /// A backslash that starts no escape is itself.
    private mutating func escaped() -> UInt8 {
        if isForImport, cursor.isAtLineEnd {
            doubt = doubt ?? "a backslash at the end of a line is kept; a shell would join the lines"
        } else if isForImport, isExported, "nrt".unicodeScalars.contains(where: cursor.sees) {
            doubt = doubt ?? "\\n, \\r and \\t are read as escapes, as in dotenv; a shell keeps them as they stand"
        }
        for (mark, byte) in zip("nrt\"\\".unicodeScalars, "\n\r\t\"\\".utf8) where cursor.skip(mark) { return byte }
        for mark in "$`".unicodeScalars where isForImport && cursor.skip(mark) {
            doubt =
                doubt ?? "\\\(mark) is read as \(mark), as in a shell; node's dotenv and Python's keep the backslash"
            return UInt8(ascii: mark)
        }
        return .backslash
    }

    private mutating func readSingleQuoted() throws {
        let start = cursor
        while true {
            bytes += cursor.take { $0 != .apostrophe }
            guard cursor.skip("'") else { throw ImportError(.unclosedQuote, line: line) }
            // A shell's two ways to put an apostrophe between quotes.
            guard isForImport, cursor.skip(word: "\\''") || cursor.skip(word: "\"'\"'") else { break }
            bytes.append(.apostrophe)
        }
        if skipRestOfLine() { return }
        let failure = ImportError(.textAfterQuote(line: cursor.line), line: line)
        guard isForImport, bytes.last == .backslash else { throw failure }
        cursor = start
        guard readWithEscapedApostrophes(), skipRestOfLine() else { throw failure }
    }

    /// As python-dotenv and Compose read `'it\'s'`.
    private mutating func readWithEscapedApostrophes() -> Bool {
        bytes = []
        while true {
            bytes += cursor.take { $0 != .apostrophe && $0 != .backslash }
            guard cursor.skip("\\") else { return cursor.skip("'") }
            bytes.append(cursor.skip("'") ? .apostrophe : .backslash)
        }
    }

    /// False if the backtick opens nothing, and so is part of a bare value.
    private mutating func readBackticked() -> Bool {
        guard cursor.skip("`") else { return false }
        let text = cursor.take { $0 != UInt8(ascii: "`") }
        guard cursor.skip("`"), skipRestOfLine() else { return false }
        bytes = Bytes(text)
        doubt = "backticks are read as quotes, as in node's dotenv; a shell would run what they hold"
        return true
    }

    private mutating func readBare() {
        let start = cursor
        let word = cursor.take { !$0.isASCIISpace }
        var value = word
        if !startsNextAssignment() {
            cursor = start
            let rest = cursor.takeLine()
            let comment = rest.indices.dropFirst().first { rest[$0] == UInt8(ascii: "#") && rest[$0 - 1].isBlank }
            value = rest[..<(comment ?? rest.endIndex)].withoutOuterSpace
        }
        bytes = Bytes(value)
        doubt = Self.pastedOddity(in: value) ?? (isForImport ? ambiguity(inBare: value) : nil) ?? doubt
    }

    /// False if text follows that is neither a comment nor another assignment.
    private mutating func skipRestOfLine() -> Bool {
        if startsNextAssignment() { return true }
        cursor.skipBlanks()
        guard cursor.isAtLineEnd || cursor.sees("#") else { return false }
        cursor.takeLine()
        return true
    }

    private mutating func startsNextAssignment() -> Bool {
        var ahead = cursor
        guard isForImport, isExported, !ahead.take(while: \.isBlank).isEmpty,
            ahead.take(while: \.isVariableNamePart).first?.isASCIIDigit == false, ahead.sees("=")
        else { return false }
        sharesLine = true
        doubt = doubt ?? "the line is read as several assignments, as in a shell"
        return true
    }

    private static let expansion =
        "a reference or a command in the value is stored as it stands; `vault adopt` expands references"

    private func expands(_ text: ArraySlice<UInt8>) -> Bool {
        let hasReference = zip(text, text.dropFirst()).contains {
            $0 == UInt8(ascii: "$") && ($1.isVariableNamePart || "{($".utf8.contains($1))
        }
        return hasReference || (isExported && text.contains(UInt8(ascii: "`")))
    }

    private func ambiguity(inBare value: ArraySlice<UInt8>) -> String? {
        if expands(value) { return Self.expansion }
        if value.contains(UInt8(ascii: "#")) {
            return "the # is kept as part of the value; node's dotenv would cut it there"
        }
        let holdsAssignment = value.drop { !$0.isBlank }.contains(.equalsSign) || Bytes(value).holds("; export ")
        let holdsShellSyntax =
            value.first == UInt8(ascii: "~") || value.contains { $0.isBlank || "\\'\";&|<>".utf8.contains($0) }
        if holdsAssignment || value.last == .backslash || (isExported && holdsShellSyntax) {
            return "the rest of the line is stored as the value; a shell would read it otherwise"
        }
        // Before a letter, it is likelier to be part of a Windows path.
        let holdsEscape = zip(value, value.dropFirst()).contains { $0 == .backslash && !$1.isASCIIAlphanumeric }
        guard holdsEscape || Bytes(value).holds("\\u00") else { return nil }
        return "a backslash is kept as part of the value; a shell, systemd and Java would read it as an escape"
    }

    private static func pastedOddity(in value: ArraySlice<UInt8>) -> String? {
        guard !value.allSatisfy(\.isASCII) else { return nil }
        if value.starts(with: "“".utf8) || value.starts(with: "‘".utf8) {
            return "the value starts with a curly quote, which is kept as part of it"
        }
        return Bytes(value).holds("\u{a0}") ? "the value holds a no-break space, which is kept as part of it" : nil
    }
}
