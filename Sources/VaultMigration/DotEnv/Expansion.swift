import VaultText

/// Fills in `$NAME`, `${NAME}`, `${NAME:-text}` and their kin in one value, as Compose does.
struct Expansion {
    /// Linux's bound on one variable. It also stops values that double with each line.
    private static let largestValue = 128 << 10
    private static let largestTotal = 64 << 20
    private static let deepest = 64

    private let file: DotEnv
    private let line: Int
    private var bytes = Bytes()
    private var fills: [DotEnv.Fill] = []
    private var warnings: [(Warnings.Topic, String)] = []

    static func of(
        _ statement: DotEnvScanner.Statement, text: Bytes, in file: DotEnv
    ) throws -> (DotEnv.Assignment, warnings: [(Warnings.Topic, String)]) {
        var value = Expansion(file: file, line: statement.line)
        if statement.expands {
            try value.expand(text[...], depth: 0)
        } else {
            value.bytes = text
            if file.dialect == nil, text.holds("${") {
                value.warnings = [(.doubtful, "the quotes keep ${…} as text; python-dotenv would fill it in")]
            }
        }
        return (.init(name: statement.name, value: value.bytes, line: value.line, fills: value.fills), value.warnings)
    }

    private mutating func expand(_ text: ArraySlice<UInt8>, depth: Int) throws {
        guard depth <= Self.deepest else { throw failure("${…} is nested more than \(Self.deepest) levels deep") }
        var rest = text
        while let mark = rest.firstIndex(of: .dollar) {
            bytes += rest[..<mark]
            rest = rest[(mark + 1)...]
            if rest.first == UInt8(ascii: "{") {
                try expand(braced: takeBraces(from: &rest), depth: depth)
            } else if let name = Self.takeName(from: &rest) {
                // The shell's variables are many and unseen, so a password must not meet one by chance.
                let standsApart = bytes.last?.isASCIIAlphanumeric != true && Self.isConventional(name)
                if file[name] == nil, !standsApart || value(of: name) == nil { try refuse(.bareDollar) }
                if try !fill(name) { warnings.append((.odd, "a $ and the name after it are read as nothing")) }
            } else {
                if rest.first == UInt8(ascii: "("), rest.contains(UInt8(ascii: ")")) { try refuse(.command) }
                if rest.first == .dollar { rest.removeFirst() }
                bytes.append(.dollar)
            }
        }
        bytes += rest
    }

    private mutating func expand(braced: ArraySlice<UInt8>, depth: Int) throws {
        // python-dotenv also takes a name such as `db.host`.
        if file.dialect == nil, file[braced.asText] != nil, try fill(braced.asText) { return }
        var rest = braced
        guard let name = Self.takeName(from: &rest) else { throw badBraces }
        guard !rest.isEmpty else {
            if try fill(name) { return }
            let isNamed = Self.isConventional(name)
            if !isNamed { try refuse(.braces) }
            return warnings.append((.odd, "${\(isNamed ? name : "…")} is not set above, and is read as nothing"))
        }
        let emptyIsUnset = rest.first == .colon
        if emptyIsUnset { rest.removeFirst() }
        let isSet = value(of: name).map { !emptyIsUnset || !$0.isEmpty } ?? false
        switch (rest.popFirst().map(Unicode.Scalar.init), isSet) {
        case ("-", true), ("?", true): _ = try fill(name)
        case ("-", false), ("+", true): try expand(rest, depth: depth + 1)
        case ("+", false): break
        case ("?", false): throw failure("the value requires \(name), which is not set")
        default: throw badBraces
        }
    }

    private func value(of name: String) -> Bytes? { file[name]?.value ?? file.inheritedValue(of: name) }

    /// False if the variable is not set.
    private mutating func fill(_ name: String) throws -> Bool {
        guard var value = value(of: name) else { return false }
        if file.isForRun, value.starts(with: "vault://".utf8) { value = "{{ ".utf8 + value + " }}".utf8 }
        guard bytes.count + value.count <= Self.largestValue, file.filledSize <= Self.largestTotal else {
            throw failure("references fill in at most 128 KiB for one value, and 64 MiB in all")
        }
        let range = bytes.count..<bytes.count + value.count
        if !value.isEmpty { fills.append(DotEnv.Fill(range: range, name: name, assignment: file.latest[name])) }
        bytes += value
        return true
    }

    /// What lies between `{` and its `}`. Compose does not look at the byte after a `{`, and where the braces do not
    /// pair up it takes the last one on the line.
    private func takeBraces(from text: inout ArraySlice<UInt8>) throws -> ArraySlice<UInt8> {
        var open = 0
        var end: Int?
        var isAfterOpening = false
        for (index, byte) in zip(text.indices, text) {
            if byte == .lineFeed { break }
            if byte == UInt8(ascii: "}") { (end, open) = (index, isAfterOpening ? open : open - 1) }
            isAfterOpening = !isAfterOpening && byte == UInt8(ascii: "{")
            if isAfterOpening { open += 1 }
            if open == 0 { break }
        }
        guard let end else { throw badBraces }
        defer { text = text[(end + 1)...] }
        return text[(text.startIndex + 1)..<end]
    }

    private static func takeName(from text: inout ArraySlice<UInt8>) -> String? {
        let name = text.prefix(while: \.isVariableNamePart)
        guard name.first?.isASCIIDigit == false else { return nil }
        text = text[name.endIndex...]
        return name.asText
    }

    private static func isConventional(_ name: String) -> Bool {
        name.utf8.first?.isASCIIUppercase == true && !name.utf8.contains(where: \.isASCIILowercase)
    }

    private var badBraces: ImportError {
        file.dialect == nil ? ImportError(.inDoubt(.braces), line: line) : failure("Compose cannot read this ${")
    }

    private func failure(_ reason: String) -> ImportError { ImportError(.unfilled(reason), line: line) }

    private func refuse(_ doubt: Doubt) throws {
        if file.dialect == nil { throw ImportError(.inDoubt(doubt), line: line) }
    }
}
