import VaultCore
import VaultCrypto
import VaultText

/// A `.env` file. Nothing in it is expanded or run.
package struct DotEnv: Sendable {
    enum Dialect {
        /// What `run --env-file` gives a program. Scripts rely on every value of it.
        case literal
        /// Also what shells, node's dotenv and Compose write, with a warning wherever they would differ.
        case forImport
    }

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

    init(text: Bytes, dialect: Dialect = .literal, after earlier: Warnings = Warnings()) throws {
        findings = earlier
        var cursor = Cursor(text)
        var places: [String: Int] = [:]
        var continuesLine = false
        while true {
            cursor.skipSpace()
            if cursor.isAtEnd { return }
            if cursor.sees("#") {
                cursor.takeLine()
                continue
            }
            if dialect == .forImport, skipLineWithoutValue(&cursor, known: places) { continue }
            let line = cursor.line
            let isExported = continuesLine || cursor.sees(word: "export ") || cursor.sees(word: "export\t")
            guard continuesLine || !Self.isBareToken(cursor), let name = Self.name(&cursor) else {
                throw ImportError(.expected("NAME=value"), line: line)
            }
            let value = try DotEnvValue(at: cursor, dialect: dialect, isExported: isExported)
            if let doubt = value.doubt { findings.add(dialect == .literal ? .odd : .doubtful, line: line, doubt) }
            try add(Assignment(name: name, value: value.bytes, line: line), places: &places)
            cursor = value.cursor
            continuesLine = value.sharesLine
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

    /// Moves past `NAME`, `export NAME` or `unset NAME`. A lone word may be a secret, so no warning repeats it.
    private mutating func skipLineWithoutValue(_ cursor: inout Cursor, known: [String: Int]) -> Bool {
        var ahead = cursor
        let isCleared = ahead.skip(word: "unset ")
        _ = ahead.skip(word: "export ")
        let name = ahead.take(while: \.isVariableNamePart)
        let gap = ahead.take(while: \.isBlank)
        guard name.first?.isASCIIDigit == false, ahead.isAtLineEnd || (ahead.sees("#") && !gap.isEmpty) else {
            return false
        }
        if !isCleared || known[name.asText] != nil {
            findings.add(.skipped, line: cursor.line, "skipped a name without a value")
        }
        cursor.takeLine()
        return true
    }

    private mutating func add(_ variable: Assignment, places: inout [String: Int]) throws {
        if let place = places[variable.name] {
            let earlier = variables[place].line
            findings.add(
                .skipped, line: earlier, "skipped '\(variable.name.asLabel)', which line \(variable.line) sets again")
            variables[place] = variable
        } else {
            try checked(line: variable.line, Limit.entries.check(variables.count + 1))
            places[variable.name] = variables.count
            variables.append(variable)
        }
    }
}
