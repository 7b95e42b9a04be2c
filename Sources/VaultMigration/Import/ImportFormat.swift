import VaultCore
import VaultText

package enum ImportFormat: String, CaseIterable, Sendable {
    /// Any of the three kinds of JSON, told apart by content: our own export, legacy sets, or keys and values.
    case json
    case legacy = "r2-json"
    case flatJSON = "flat-json"
    case dotenv, csv, aws, rclone

    /// Also takes the name of the tool that wrote the file.
    package init?(name: String) {
        switch name.lowercased() {
        case "legacy", "plist": self = .legacy
        case "env", ".env": self = .dotenv
        case "iam", "keepassxc", "bitwarden", "1password", "chrome": self = .csv
        case let other: self.init(rawValue: other)
        }
    }

    /// Judges decoded text by its first line that is not a comment. Nil if it is none of ours.
    init?(detectedIn text: Bytes) {
        var cursor = Cursor(text)
        var first: ArraySlice<UInt8> = []
        while !cursor.isAtEnd, first.isEmpty || INISection.isComment(first) { first = cursor.takeLine().withoutPadding }
        if Self.isTitle(first, above: cursor) {
            self = .csv
        } else if Self.looksLikeJSON(text) {
            self = .json
        } else if INISection.header(first) != nil {
            self = Self.lines(of: text).contains { Self.variable(in: $0)?.folded == "type" } ? .rclone : .aws
        } else if let name = Self.variable(in: first), name != "sep" {
            self = .dotenv
        } else if CSVTable(text) != nil {
            self = .csv
        } else if Self.lines(of: text).contains(where: { Self.variable(in: $0) != nil }) {
            // The reader will name the line that is wrong.
            self = .dotenv
        } else {
            return nil
        }
    }

    /// A `[` also opens an INI section, but there a name follows.
    static func looksLikeJSON(_ text: Bytes) -> Bool {
        var cursor = Cursor(text)
        cursor.skipSpace()
        guard cursor.skip("[") else { return cursor.sees("{") || cursor.sees(word: "//") || cursor.sees(word: "/*") }
        cursor.skipSpace()
        return cursor.next.map("{[]\"/".utf8.contains) ?? true || !text.contains { "=:".utf8.contains($0) }
    }

    /// A table's title can look like a section or a variable. The header below it is neither.
    private static func isTitle(_ line: ArraySlice<UInt8>, above rest: Cursor) -> Bool {
        guard INISection.header(line) != nil || variable(in: line) != nil,
            !line.contains(where: { $0 == .quote || $0 == .apostrophe })
        else { return false }
        var cursor = rest
        cursor.skipSpace()
        let next = cursor.takeLine()
        return !INISection.isComment(next) && !next.contains { "=:".utf8.contains($0) } && CSVTable(Bytes(next)) != nil
    }

    private static func lines(of text: Bytes) -> some Sequence<ArraySlice<UInt8>> {
        sequence(state: Cursor(text)) { $0.isAtEnd ? nil : $0.takeLine() }
    }

    private static func variable(in line: ArraySlice<UInt8>) -> String? {
        var cursor = Cursor(Bytes(line.withoutOuterSpace.prefix(2 * Limit.nameBytes.maximum)))
        return DotEnv.name(&cursor)
    }
}
