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
    package var compact: Bytes {
        var output = Bytes()
        write(to: &output, depth: nil)
        return output
    }

    /// Indented, with a last line end.
    package var pretty: Bytes {
        var output = Bytes()
        write(to: &output, depth: 0)
        output.append(10)
        return output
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
        output.append(10)
        output += repeatElement(UInt8(ascii: " "), count: depth * 2)
    }

    private static func quote(_ text: String, to output: inout Bytes) {
        output.append(UInt8(ascii: "\""))
        for byte in text.utf8 {
            switch byte {
            case UInt8(ascii: "\""), UInt8(ascii: "\\"): output += [UInt8(ascii: "\\"), byte]
            case 10: output += "\\n".utf8
            case 13: output += "\\r".utf8
            case 9: output += "\\t".utf8
            case 0..<0x20, 0x7f: output += ((byte < 0x10 ? "\\u000" : "\\u00") + String(byte, radix: 16)).utf8
            default: output.append(byte)
            }
        }
        output.append(UInt8(ascii: "\""))
    }
}
