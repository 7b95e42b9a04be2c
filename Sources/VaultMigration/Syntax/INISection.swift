import VaultCore
import VaultText

/// One `[section]` of an AWS or rclone file.
struct INISection {
    let name: String
    let source: String?
    let line: Int
    /// Named in lower case. One that is indented under an empty one, as AWS nests them, is named `outer.inner`.
    private(set) var settings: [Field] = []

    subscript(key: String) -> Bytes? { settings.first { $0.name == key }?.value }

    static func isComment(_ line: ArraySlice<UInt8>) -> Bool {
        line.first == UInt8(ascii: "#") || line.first == UInt8(ascii: ";")
    }

    /// The name in a `[name]` line.
    static func header(_ line: ArraySlice<UInt8>) -> String? {
        guard line.first == UInt8(ascii: "["), let end = line.firstIndex(of: UInt8(ascii: "]")) else { return nil }
        let rest = line[end...].dropFirst().withoutOuterSpace
        return rest.isEmpty || isComment(rest) ? line[..<end].dropFirst().withoutPadding.asText : nil
    }

    static func setting(_ text: ArraySlice<UInt8>, line: Int, warnings: inout Warnings) throws -> (
        String, Bytes
    ) {
        guard let split = text.firstIndex(where: { "=:".utf8.contains($0) }), split > text.startIndex else {
            throw ImportError(.expected("name = value"), line: line)
        }
        try checked(line: line, Limit.nameBytes.check(split - text.startIndex))
        var value = text[split...].dropFirst().withoutPadding
        if value.last == UInt8(ascii: "]"), let start = value.lastIndex(of: UInt8(ascii: "[")),
            start > value.startIndex,
            value[start - 1].isASCIIAlphanumeric || "/+=".utf8.contains(value[start - 1]),
            !value[start...].contains(.colon)
        {
            // What `cat` makes of two files, when the first has no last line end.
            guard !["[default]", "[profile "].contains(where: { value[start...].starts(with: $0.utf8) }) else {
                throw ImportError(.joinedFiles, line: line)
            }
            warnings.add(.doubtful, line: line, "the value ends in what looks like a [section] of another file")
        }
        if let mark = value.first, mark == .quote || mark == .apostrophe,
            value.dropFirst().firstIndex(of: mark) == value.endIndex - 1
        {
            value = value.dropFirst().dropLast()
            warnings.add(.changed, line: line, "removed the quotes around the value")
        } else if value.indices.contains(where: { value[$0].isBlank && isComment(value[$0...].dropFirst()) }) {
            warnings.add(.odd, line: line, "what looks like a comment is kept as part of the value")
        }
        return (text[..<split].withoutPadding.asText.lowercased(), Bytes(value))
    }

    mutating func add(_ setting: Field, line: Int) throws {
        if let earlier = settings.first(where: { $0.name == setting.name }) {
            guard earlier == setting else { throw ImportError(.repeated("a setting"), line: line) }
        } else {
            try checked(line: line, Limit.fields.check(settings.count + 1))
            settings.append(setting)
        }
    }
}
