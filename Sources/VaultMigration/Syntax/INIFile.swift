import VaultCore
import VaultText

/// The sections of one or more INI files. Those with the same name are joined: AWS splits a profile over two files.
struct INIFile {
    private(set) var sections: [INISection] = []
    private var places: [String: Int] = [:]

    mutating func read(_ text: Bytes, warnings: inout Warnings, renamed: (String) -> String = { $0 }) throws {
        var cursor = Cursor(text)
        var current: Int?
        var outer: (key: String, indent: Int)?
        while !cursor.isAtEnd {
            let line = cursor.line
            let indent = cursor.take(while: \.isBlank).count
            let content = cursor.takeLine().withoutPadding
            if content.isEmpty || INISection.isComment(content) { continue }
            if let name = INISection.header(content).map(renamed) {
                if places[name] == nil {
                    try checked(line: line, Limit.entries.check(sections.count + 1))
                    places[name] = sections.count
                    sections.append(INISection(name: name, source: warnings.source, line: line))
                }
                current = places[name]
                outer = nil
                continue
            }
            guard let current else { throw ImportError(.expected("a [section]"), line: line) }
            var (key, value) = try INISection.setting(content, line: line, warnings: &warnings)
            if let outer, indent > outer.indent {
                key = "\(outer.key).\(key)"
            } else {
                outer = value.isEmpty ? (key, indent) : nil
            }
            if !value.isEmpty { try sections[current].add(Field(key, value), line: line) }
        }
    }
}
