import VaultText

/// The settings in one of git's config files. Asking git would cost a process, and it leaves out what an `includeIf`
/// brings in only on another branch.
struct GitConfig {
    /// A key is `section.name` in lower case, without any subsection.
    private(set) var settings: [(key: String, value: Bytes)] = []
    private var rest: ArraySlice<UInt8>

    init(_ text: Bytes) {
        rest = text[...]
        var section = ""
        while let byte = rest.first {
            if byte.isASCIIAlphanumeric {
                let key = section + "." + word()
                rest = rest.drop { $0 == .space || $0 == .tab }
                settings.append((key, take("=") ? value() : []))
            } else if take("[") {
                section = word()
                skipSubsection()
            } else if take("#") || take(";") {
                rest = rest.drop { $0 != .lineFeed }
            } else {
                rest.removeFirst()
            }
        }
    }

    private mutating func take(_ character: Unicode.Scalar) -> Bool {
        guard rest.first == UInt8(ascii: character) else { return false }
        rest.removeFirst()
        return true
    }

    private mutating func word() -> String {
        let word = rest.prefix { $0.isASCIIAlphanumeric || $0 == UInt8(ascii: "-") }
        rest.removeFirst(word.count)
        return String(decoding: word.map(\.asciiLowercased), as: UTF8.self)
    }

    private mutating func skipSubsection() {
        var isQuoted = false
        while !rest.isEmpty, isQuoted || !take("]") {
            if take("\"") {
                isQuoted.toggle()
            } else {
                _ = take("\\")
                _ = rest.popFirst()
            }
        }
    }

    private mutating func value() -> Bytes {
        var (value, spaces, isQuoted) = (Bytes(), 0, false)
        while let byte = rest.first, byte != .lineFeed, isQuoted || !"#;".utf8.contains(byte) {
            if byte.isASCIISpace, !isQuoted {
                rest.removeFirst()
                if !value.isEmpty { spaces += 1 }
                continue
            }
            value += Bytes(repeating: .space, count: spaces)
            spaces = 0
            if take("\"") {
                isQuoted.toggle()
            } else if take("\\") {
                value += escaped()
            } else {
                value.append(rest.removeFirst())
            }
        }
        return value
    }

    private mutating func escaped() -> Bytes {
        _ = take("\r")
        if take("\n") { return [] }
        if take("n") { return [.lineFeed] }
        if take("t") { return [.tab] }
        if take("b") { return [8] }
        return rest.popFirst().map { [$0] } ?? []
    }
}
