/// JSON to be written. It keeps the order of keys, and costs nothing at start-up as `JSONEncoder` would.
package enum JSON: Sendable {
    case null
    case bool(Bool)
    case integer(Int)
    case string(String)
    /// Text that is already valid JSON.
    case literal(String)
    case array([JSON])
    case object([(key: String, value: JSON)])

    package static func strings(_ texts: [String]) -> JSON { .array(texts.map(JSON.string)) }

    /// A string, or null where there is none or it is empty.
    package static func optional(_ text: String?) -> JSON { text.flatMap { $0.isEmpty ? nil : .string($0) } ?? .null }

    /// Without white space.
    package var compact: Bytes { Self.safeToShow(compactWithRawUnicode) }

    /// As most other encoders write it, for finding a value in their output. Not for printing.
    package var compactWithRawUnicode: Bytes {
        var output = Bytes()
        write(to: &output, depth: nil)
        return output
    }

    /// Indented, with a last line end.
    package var pretty: Bytes {
        var output = Bytes()
        write(to: &output, depth: 0)
        output.append(.lineFeed)
        return Self.safeToShow(output)
    }

    private func write(to output: inout Bytes, depth: Int?) {
        let inner = depth.map { $0 + 1 }
        switch self {
        case .null: output += "null".utf8
        case .bool(let value): output += (value ? "true" : "false").utf8
        case .integer(let value): output += String(value).utf8
        case .literal(let text): output += text.utf8
        case .string(let text): Self.quote(text, to: &output)
        case .array(let items):
            output.append(UInt8(ascii: "["))
            for (index, item) in items.enumerated() {
                Self.startLine(&output, depth: inner, afterItem: index > 0)
                item.write(to: &output, depth: inner)
            }
            if !items.isEmpty { Self.startLine(&output, depth: depth, afterItem: false) }
            output.append(UInt8(ascii: "]"))
        case .object(let pairs):
            output.append(UInt8(ascii: "{"))
            for (index, pair) in pairs.enumerated() {
                Self.startLine(&output, depth: inner, afterItem: index > 0)
                Self.quote(pair.key, to: &output)
                output += (depth == nil ? ":" : ": ").utf8
                pair.value.write(to: &output, depth: inner)
            }
            if !pairs.isEmpty { Self.startLine(&output, depth: depth, afterItem: false) }
            output.append(UInt8(ascii: "}"))
        }
    }

    private static func startLine(_ output: inout Bytes, depth: Int?, afterItem: Bool) {
        if afterItem { output.append(UInt8(ascii: ",")) }
        guard let depth else { return }
        output.append(.lineFeed)
        output += repeatElement(.space, count: depth * 2)
    }

    /// Escapes what could drive a terminal or reorder text. Such characters stand only inside strings, so one pass
    /// over the finished document covers keys, values and literals alike.
    private static func safeToShow(_ document: Bytes) -> Bytes {
        guard document.contains(where: { $0 >= .delete }) else { return document }
        var output = Bytes()
        output.reserveCapacity(document.count)
        for scalar in String(decoding: document, as: UTF8.self).unicodeScalars {
            let isLayout = scalar < " "
            if scalar.isUnsafeToShow, !isLayout {
                output += escape(scalar).utf8
            } else {
                UTF8.encode(scalar) { output.append($0) }
            }
        }
        return output
    }

    /// For a scalar below U+10000.
    private static func escape(_ scalar: Unicode.Scalar) -> String {
        "\\u" + ("000" + String(scalar.value, radix: 16)).suffix(4)
    }

    private static func quote(_ text: String, to output: inout Bytes) {
        output.append(UInt8(ascii: "\""))
        for byte in text.utf8 {
            switch byte {
            case UInt8(ascii: "\""), UInt8(ascii: "\\"): output += [UInt8(ascii: "\\"), byte]
            case .lineFeed: output += "\\n".utf8
            case .carriageReturn: output += "\\r".utf8
            case .tab: output += "\\t".utf8
            case ..<UInt8.space, .delete: output += escape(Unicode.Scalar(byte)).utf8
            default: output.append(byte)
            }
        }
        output.append(UInt8(ascii: "\""))
    }
}
