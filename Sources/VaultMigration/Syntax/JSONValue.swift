import VaultText

/// A value in a JSON text that has been checked whole. Its parts are read from the text on demand.
package struct JSONValue: Sendable, CustomReflectable {
    package enum Shape: Sendable { case object, array, string, number, bool, null }

    let source: Bytes
    let range: Range<Int>
    package let line: Int

    /// Reads RFC 8259 in UTF-8 and nothing else. Two equal keys in an object are an error.
    package static func strict(_ bytes: Bytes) throws -> JSONValue {
        try TextDecoding.requireUTF8(bytes)
        return try document(bytes, isLenient: false)
    }

    /// As `strict`, for decoded text that may have comments and trailing commas.
    static func lenient(_ text: Bytes) throws -> JSONValue { try document(text, isLenient: true) }

    /// A list of whole documents, which does not count as a level of their nesting.
    static func documentList(_ text: Bytes) throws -> JSONValue { try document(text, isLenient: false, depth: -1) }

    private static func document(_ text: Bytes, isLenient: Bool, depth: Int = 0) throws -> JSONValue {
        var scanner = JSONScanner(cursor: Cursor(text), isLenient: isLenient, checksKeys: true)
        let value = try scanner.value(depth: depth)
        try scanner.skipFiller()
        guard scanner.cursor.isAtEnd else {
            throw scanner.cursor.error(
                .expected("nothing after the JSON value; `jq --slurp .` makes a list of several"))
        }
        return value
    }

    package var shape: Shape {
        switch Unicode.Scalar(source[range.lowerBound]) {
        case "{": .object
        case "[": .array
        case "\"": .string
        case "t", "f": .bool
        case "n": .null
        default: .number
        }
    }

    /// A string's text in UTF-8; nil for any other shape.
    package var bytes: Bytes? {
        guard shape == .string else { return nil }
        var scanner = scanner
        var text = Bytes()
        try? scanner.string { text += $0 }
        return text
    }

    package var string: String? { bytes?.asText }

    package var integer: Int? { shape == .number ? Int(source[range].asText) : nil }

    /// An object's member.
    package subscript(key: String) -> JSONValue? {
        shape == .object ? children.first { $0.key.hasSameBytes(as: key) }?.value : nil
    }

    /// An object's members, or an array's elements with their indices as keys, in the order of the text.
    package var children: some Sequence<(key: String, value: JSONValue)> {
        let shape = shape
        var start = scanner
        start.cursor.advance()
        return sequence(state: (scanner: start, index: 0)) { state -> (key: String, value: JSONValue)? in
            guard shape == .object || shape == .array,
                (try? state.scanner.hasItem(isFirst: state.index == 0, before: shape == .object ? "}" : "]")) == true,
                let key = shape == .object ? try? state.scanner.key().asText : String(state.index),
                let value = try? state.scanner.value(depth: 0)
            else { return nil }
            state.index += 1
            return (key, value)
        }
    }

    /// Strict JSON without white space, in which numbers and strings keep their spelling.
    package var compactText: Bytes {
        var scanner = scanner
        var text = Bytes()
        while scanner.cursor.offset < range.upperBound, let byte = scanner.cursor.next {
            let start = scanner.cursor.offset
            if byte == .quote { try? scanner.string { _ in } } else { scanner.cursor.advance() }
            if "]}".utf8.contains(byte), text.last == UInt8(ascii: ",") { text.removeLast() }
            text += source[start..<scanner.cursor.offset]
            try? scanner.skipFiller()
        }
        return text
    }

    package var customMirror: Mirror { Mirror(self, children: ["shape": shape, "line": line]) }

    /// It cannot fail, since the text was checked.
    private var scanner: JSONScanner {
        JSONScanner(cursor: Cursor(source, offset: range.lowerBound, line: line), isLenient: true, checksKeys: false)
    }

    func error(_ cause: ImportError.Cause) -> ImportError { ImportError(cause, line: line) }
}
