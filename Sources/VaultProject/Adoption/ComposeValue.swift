import VaultText

/// A value of an env file, with its `${NAME}` filled in and remembered.
package struct ComposeValue: Sendable, CustomReflectable {
    package enum Source: Equatable, Sendable {
        case literal
        /// The definition with this index, in the same environment.
        case definition(Int)
        /// The environment that `adopt` runs in.
        case inherited(name: String)
    }

    package private(set) var bytes = Bytes()
    /// Where each run of `bytes` came from.
    package private(set) var pieces: [(range: Range<Int>, source: Source)] = []

    mutating func append(_ more: some Collection<UInt8>, from source: Source) {
        guard !more.isEmpty else { return }
        var start = bytes.count
        bytes += more
        if source == .literal, pieces.last?.source == .literal { start = pieces.removeLast().range.lowerBound }
        pieces.append((start..<bytes.count, source))
    }

    package var customMirror: Mirror { Mirror(self, children: ["count": bytes.count]) }
}

/// Compose's `$NAME`, `${NAME}`, `${NAME:-text}` and their kin, in one value.
struct Interpolation {
    struct Refusal: Error {
        let cause: String
    }

    /// Linux's bound on one variable. It also stops values that double with each line.
    static let largestValue = 128 << 10
    private static let deepest = 64
    private static let dollar = UInt8(ascii: "$")
    private static let openBrace = UInt8(ascii: "{")
    private static let closeBrace = UInt8(ascii: "}")

    let lookUp: (String) -> (bytes: Bytes, source: ComposeValue.Source)?
    private(set) var value = ComposeValue()
    /// Each variable that was not set. Without braces the name is nil: it may be the rest of a password.
    private(set) var unset: [String?] = []

    init(lookUp: @escaping (String) -> (bytes: Bytes, source: ComposeValue.Source)?) { self.lookUp = lookUp }

    mutating func expand(_ text: ArraySlice<UInt8>, depth: Int = 0) throws(Refusal) {
        guard depth <= Self.deepest else { throw Refusal(cause: "nests ${…} more than \(Self.deepest) levels deep") }
        var rest = text
        while let mark = rest.firstIndex(of: Self.dollar) {
            try append(rest[..<mark], from: .literal)
            rest = rest[(mark + 1)...]
            if rest.first == UInt8(ascii: "(") {
                throw Refusal(cause: "holds $(…), which a shell would run and Compose would not")
            } else if rest.first == Self.openBrace {
                try expand(braced: Self.takeBraces(from: &rest), depth: depth)
            } else if let name = Self.takeName(from: &rest) {
                if let found = lookUp(name) { try append(found.bytes, from: found.source) } else { unset.append(nil) }
            } else {
                if rest.first == Self.dollar { rest.removeFirst() }
                try append([Self.dollar], from: .literal)
            }
        }
        try append(rest, from: .literal)
    }

    private mutating func expand(braced: ArraySlice<UInt8>, depth: Int) throws(Refusal) {
        var rest = braced
        guard let name = Self.takeName(from: &rest) else { throw Self.badBraces }
        let found = lookUp(name)
        guard !rest.isEmpty else {
            if let found { try append(found.bytes, from: found.source) } else { unset.append(name) }
            return
        }
        let emptyIsUnset = rest.first == .colon
        if emptyIsUnset { rest.removeFirst() }
        let usable = emptyIsUnset && found?.bytes.isEmpty == true ? nil : found
        switch (rest.popFirst().map(Unicode.Scalar.init), usable) {
        case ("-", let usable?), ("?", let usable?): try append(usable.bytes, from: usable.source)
        case ("-", nil), ("+", .some): try expand(rest, depth: depth + 1)
        case ("+", nil): break
        case ("?", nil): throw Refusal(cause: "requires \(name), which has no value")
        default: throw Self.badBraces
        }
    }

    private mutating func append(_ bytes: some Collection<UInt8>, from source: ComposeValue.Source) throws(Refusal) {
        guard value.bytes.count + bytes.count <= Self.largestValue else {
            throw Refusal(cause: "is past the 128 KiB that a variable holds")
        }
        value.append(bytes, from: source)
    }

    private static var badBraces: Refusal {
        Refusal(cause: "has a ${ that Compose cannot read; single quotes keep it as text")
    }

    private static func takeName(from text: inout ArraySlice<UInt8>) -> String? {
        let name = text.prefix { $0.isASCIIAlphanumeric || $0 == UInt8(ascii: "_") }
        guard name.first?.isASCIIDigit == false else { return nil }
        text = text[name.endIndex...]
        return String(decoding: name, as: UTF8.self)
    }

    /// What lies between `{` and its `}`. Compose does not look at the byte after a `{`, and where the braces do not
    /// pair up it takes the last one on the line.
    private static func takeBraces(from text: inout ArraySlice<UInt8>) throws(Refusal) -> ArraySlice<UInt8> {
        var open = 0
        var end: Int?
        var isAfterOpening = false
        for index in text.indices {
            let byte = text[index]
            if byte == .lineFeed { break }
            if byte == closeBrace { end = index }
            if !isAfterOpening, byte == closeBrace { open -= 1 }
            isAfterOpening = !isAfterOpening && byte == openBrace
            if isAfterOpening { open += 1 }
            if open == 0 { break }
        }
        guard let end else { throw badBraces }
        defer { text = text[(end + 1)...] }
        return text[(text.startIndex + 1)..<end]
    }
}
