import VaultCore
import VaultCrypto
import VaultText

/// A `.env` file. Nothing in it is expanded or run.
package struct DotEnv: Sendable {
    package struct Assignment: Equatable, Sendable, CustomReflectable {
        package let name: String
        package let value: Bytes
        package let line: Int

        package var customMirror: Mirror { Mirror(self, children: ["name": name, "line": line]) }
    }

    /// Each name once, in the order of first appearance, with its last value.
    package private(set) var variables: [Assignment] = []
    private(set) var findings = Warnings()

    package var warnings: [String] { findings.lines }

    /// Reads a file's bytes, in any encoding that `import` takes.
    package init(_ bytes: Bytes) throws(ImportError) {
        do { try self.init(text: TextDecoding.decode(bytes)) } catch { throw ImportError(from: error) }
    }

    init(text: Bytes) throws {
        var cursor = Cursor(text)
        var places: [String: Int] = [:]
        while true {
            cursor.skipSpace()
            if cursor.isAtEnd { return }
            if cursor.sees("#") {
                cursor.takeLine()
                continue
            }
            let line = cursor.line
            guard !Self.isBareToken(cursor), let name = Self.name(&cursor) else {
                throw ImportError(.expected("NAME=value"), line: line)
            }
            let variable = Assignment(name: name, value: try value(&cursor), line: line)
            if let place = places[name] {
                let earlier = variables[place].line
                findings.add(.skipped, line: earlier, "skipped '\(name.asLabel)', which line \(line) sets again")
                variables[place] = variable
            } else {
                try checked(line: line, Limit.entries.check(variables.count + 1))
                places[name] = variables.count
                variables.append(variable)
            }
        }
    }

    /// Moves past `[export] NAME =`, or gives nil.
    static func name(_ cursor: inout Cursor) -> String? {
        var name = word(&cursor)
        if name == "export", !cursor.sees("=") { name = word(&cursor) }
        let isPlain = name.unicodeScalars.allSatisfy { $0.isASCII || $0.properties.isXIDContinue }
        return isPlain && !name.isEmpty && cursor.skip("=") ? name : nil
    }

    /// Padded base64 on a line of its own would pass for a name with no value, and put the secret in every listing.
    private static func isBareToken(_ start: Cursor) -> Bool {
        var cursor = start
        let line = cursor.takeLine().withoutOuterSpace
        guard line.count >= 16, line.last == .equalsSign, Base64.decode(Bytes(line)) != nil else { return false }
        let has = { (range: ClosedRange<Unicode.Scalar>) in line.contains { range.contains(Unicode.Scalar($0)) } }
        return has("a"..."z") && has("A"..."Z") && (has("0"..."9") || line.dropLast().last == line.last)
    }

    private static func word(_ cursor: inout Cursor) -> String {
        defer { cursor.skipBlanks() }
        return cursor.take { $0.isASCIIAlphanumeric || !$0.isASCII || "_.-/".utf8.contains($0) }.withoutPadding.asText
    }

    private mutating func value(_ cursor: inout Cursor) throws -> Bytes {
        var quoted = cursor
        quoted.skipBlanks()
        guard let mark = quoted.next, mark == .quote || mark == .apostrophe else { return bareValue(&cursor) }
        let line = cursor.line
        cursor = quoted
        cursor.advance()
        var value = Bytes()
        while true {
            value += cursor.take { $0 != mark && ($0 != .backslash || mark == .apostrophe) }
            guard let stop = cursor.next else { throw ImportError(.unclosedQuote, line: line) }
            cursor.advance()
            if stop == mark { break }
            value.append(Self.escaped(&cursor))
        }
        cursor.skipBlanks()
        guard cursor.isAtLineEnd || cursor.sees("#") else {
            throw ImportError(.textAfterQuote(line: cursor.line), line: line)
        }
        cursor.takeLine()
        return value
    }

    /// A backslash that starts no escape is itself.
    private static func escaped(_ cursor: inout Cursor) -> UInt8 {
        for (mark, byte) in zip("nrt\"\\".unicodeScalars, "\n\r\t\"\\".utf8) where cursor.skip(mark) { return byte }
        return .backslash
    }

    private mutating func bareValue(_ cursor: inout Cursor) -> Bytes {
        let line = cursor.line
        let rest = cursor.takeLine()
        let comment = rest.indices.dropFirst().first { rest[$0] == UInt8(ascii: "#") && rest[$0 - 1].isBlank }
        let value = rest[..<(comment ?? rest.endIndex)].withoutOuterSpace
        if value.starts(with: "“".utf8) || value.starts(with: "‘".utf8) {
            findings.add(.odd, line: line, "the value starts with a curly quote, which is kept as part of it")
        } else if value.contains(where: { !$0.isASCII }), value.asText.unicodeScalars.contains("\u{a0}") {
            findings.add(.odd, line: line, "the value holds a no-break space, which is kept as part of it")
        }
        return Bytes(value)
    }
}
