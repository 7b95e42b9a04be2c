import VaultText

extension DotEnv {
    /// `NAME=value` and its line end, spelled so that `DotEnv` reads just that back, whatever lines stand around it.
    /// Nil if there is no such spelling, as for bytes that are not text.
    package static func line(_ name: String, _ value: Bytes) -> Bytes? {
        var spellings = [[UInt8.quote] + value.flatMap(escaped) + [.quote]]
        if !value.contains(where: { "'\\\r".utf8.contains($0) }), !value.holds("${") {
            spellings.insert([.apostrophe] + value + [.apostrophe], at: 0)
        }
        if value.allSatisfy({ $0.isASCIIAlphanumeric || "_./:+=@,%-".utf8.contains($0) }) {
            spellings.insert(value, at: 0)
        }
        let expected = [Assignment(name: name, value: value, line: 1)]
        return spellings.lazy.map { Bytes("\(name)=".utf8) + $0 + [.lineFeed] }
            .first { (try? DotEnv($0))?.variables == expected }
    }

    private static func escaped(_ byte: UInt8) -> Bytes {
        byte == .carriageReturn ? Bytes("\\r".utf8) : "\"\\$".utf8.contains(byte) ? [.backslash, byte] : [byte]
    }
}
