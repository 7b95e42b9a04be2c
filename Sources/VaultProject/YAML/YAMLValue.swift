import VaultText

/// Something to write into a YAML text, and how it is spelled.
package indirect enum YAMLValue: Sendable {
    package typealias Pair = (key: String, value: YAMLValue)

    case text(String)
    case list([YAMLValue])
    case map([Pair])

    /// With its aliases written out.
    init(_ node: YAMLNode) {
        switch node.value {
        case .scalar(let text): self = node.isNull && text.isEmpty ? .map([]) : .text(text)
        case .list(let items): self = .list(items.map(YAMLValue.init))
        case .map(let pairs): self = .map(pairs.map { ($0.key, YAMLValue($0.value)) })
        }
    }

    /// On one line. `inFlow` is for a place between braces or brackets.
    func inline(inFlow: Bool) -> String {
        switch self {
        case .text(let text): Self.scalar(text, inFlow: inFlow)
        case .list(let items): "[" + items.map { $0.inline(inFlow: true) }.joined(separator: ", ") + "]"
        case .map(let pairs) where pairs.isEmpty: ""
        case .map(let pairs): "{" + pairs.map(Self.inline).joined(separator: ", ") + "}"
        }
    }

    static func inline(_ pair: Pair) -> String {
        scalar(pair.key, inFlow: true) + ": " + pair.value.inline(inFlow: true)
    }

    /// As the lines of a block, where each level adds `step` to `indent`.
    static func lines(_ pairs: [Pair], indent: String, step: String) -> [String] {
        pairs.flatMap { key, value -> [String] in
            let start = indent + scalar(key) + ":"
            guard case .map(let inner) = value else { return [start + " " + value.inline(inFlow: false)] }
            return [start] + lines(inner, indent: indent + step, step: step)
        }
    }

    /// Bare where YAML reads it back as it is, else in double quotes. `quote` asks for that mark, where it can serve.
    package static func scalar(_ text: String, inFlow: Bool = false, quote: Unicode.Scalar? = nil) -> String {
        if quote == "'", text.unicodeScalars.allSatisfy(needsNoEscape) {
            return "'" + text.unicodeScalars.map { $0 == "'" ? "''" : String($0) }.joined() + "'"
        }
        let bytes = text.utf8
        let marks = inFlow ? "_./@$+=-" : "_./@$+=-:"
        let hasOnlySafeBytes = bytes.allSatisfy { $0.isASCIIAlphanumeric || marks.utf8.contains($0) }
        let startsSafely = bytes.first.map { $0.isASCIIAlphanumeric || "_/$".utf8.contains($0) } == true
        let isNull = ["null", "Null", "NULL"].contains(text)
        if quote != "\"", hasOnlySafeBytes, startsSafely, !isNull, bytes.last != .colon { return text }
        return "\"" + text.unicodeScalars.map(escaped).joined() + "\""
    }

    private static func needsNoEscape(_ scalar: Unicode.Scalar) -> Bool {
        (" "..."~").contains(scalar) || scalar.properties.isAlphabetic
    }

    private static func escaped(_ scalar: Unicode.Scalar) -> String {
        if scalar == "\"" || scalar == "\\" { return "\\\(scalar)" }
        if scalar == "\n" { return "\\n" }
        if needsNoEscape(scalar) { return String(scalar) }
        let digits = String(scalar.value, radix: 16)
        return "\\U" + String(repeating: "0", count: 8 - digits.count) + digits
    }
}
