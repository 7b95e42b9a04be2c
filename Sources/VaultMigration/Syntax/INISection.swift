import VaultCore
import VaultText

/// One `[section]` of an AWS or rclone file.
struct INISection {
    let name: String
    let line: Int
    /// Named in lower case. One that is indented under an empty one, as AWS nests them, is named `outer.inner`.
    private(set) var settings: [Field] = []

    subscript(key: String) -> Bytes? { settings.first { $0.name == key }?.value }

    /// Sections with the same name, after `renamed`, are joined: AWS splits a profile over two files.
    static func all(in text: Bytes, warnings: inout Warnings, renamed: (String) -> String) throws
        -> [INISection]
    {
        var cursor = Cursor(text)
        var sections: [INISection] = []
        var places: [String: Int] = [:]
        var current: Int?
        var outer: (key: String, indent: Int)?
        while !cursor.isAtEnd {
            let line = cursor.line
            let indent = cursor.take(while: \.isBlank).count
            let content = cursor.takeLine().withoutPadding
            if content.isEmpty || isComment(content) { continue }
            if let name = header(content).map(renamed) {
                if places[name] == nil {
                    try checked(line: line, Limit.entries.check(sections.count + 1))
                    places[name] = sections.count
                    sections.append(INISection(name: name, line: line))
                }
                current = places[name]
                outer = nil
                continue
            }
            guard let current else { throw ImportError(.expected("a [section]"), line: line) }
            var (key, value) = try setting(content, line: line, warnings: &warnings)
            if let outer, indent > outer.indent {
                key = "\(outer.key).\(key)"
            } else {
                outer = value.isEmpty ? (key, indent) : nil
            }
            if !value.isEmpty { try sections[current].add(Field(key, value), line: line) }
        }
        return sections
    }

    static func isComment(_ line: ArraySlice<UInt8>) -> Bool {
        line.first == UInt8(ascii: "#") || line.first == UInt8(ascii: ";")
    }

    /// The name in a `[name]` line.
    static func header(_ line: ArraySlice<UInt8>) -> String? {
        guard line.first == UInt8(ascii: "["), let end = line.firstIndex(of: UInt8(ascii: "]")) else { return nil }
        let rest = line[end...].dropFirst().withoutOuterSpace
        return rest.isEmpty || isComment(rest) ? line[..<end].dropFirst().withoutPadding.asText : nil
    }

    private static func setting(_ text: ArraySlice<UInt8>, line: Int, warnings: inout Warnings) throws -> (
        String, Bytes
    ) {
        guard let split = text.firstIndex(where: { "=:".utf8.contains($0) }), split > text.startIndex else {
            throw ImportError(.expected("name = value"), line: line)
        }
        try checked(line: line, Limit.nameBytes.check(split - text.startIndex))
        var value = text[split...].dropFirst().withoutPadding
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

    private mutating func add(_ setting: Field, line: Int) throws {
        if let earlier = settings.first(where: { $0.name == setting.name }) {
            guard earlier == setting else { throw ImportError(.repeated("a setting"), line: line) }
        } else {
            try checked(line: line, Limit.fields.check(settings.count + 1))
            settings.append(setting)
        }
    }
}
