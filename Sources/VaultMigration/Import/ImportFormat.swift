import VaultCore
import VaultText

package enum ImportFormat: String, CaseIterable, Sendable {
    /// As a request, any JSON, told apart by its content. In a report, our own export.
    case json
    case legacy = "r2-json"
    case flatJSON = "flat-json"
    case dotenv, csv, aws, rclone, yaml
    /// Keeper's CSV has no header, so it cannot be recognised.
    case keeper = "keeper-csv"
    case enpass = "enpass-csv"
    case records, pass
    case kubernetes = "k8s"
    case awsListing = "aws-listing"
    case hashiCorp = "hashicorp"

    /// Those that a user can ask for. The others are only ever found.
    package static let choices: [ImportFormat] = [
        .json, .legacy, .flatJSON, .yaml, .dotenv, .csv, .keeper, .enpass, .aws, .rclone,
    ]

    /// Also takes the name of the tool that wrote the file.
    package init?(name: String) {
        switch name.lowercased() {
        case "legacy", "plist": self = .legacy
        case "env", ".env": self = .dotenv
        case "iam", "keepassxc", "bitwarden", "1password", "chrome": self = .csv
        case "yml": self = .yaml
        case let other:
            guard let format = Self.choices.first(where: { $0.rawValue == other }) else { return nil }
            self = format
        }
    }

    /// Judges decoded text by its first line that is not a comment. Nil if it is none of ours.
    init?(detectedIn text: Bytes, choices: [ColumnChoice] = []) {
        var cursor = Cursor(text)
        var first: ArraySlice<UInt8> = []
        while !cursor.isAtEnd, first.isEmpty || INISection.isComment(first) { first = cursor.takeLine().withoutPadding }
        if Self.isTitle(first, above: cursor) {
            self = .csv
        } else if Self.looksLikeJSON(text) {
            self = .json
        } else if INISection.header(first) != nil {
            self = Self.lines(of: text).contains { Self.variable(in: $0)?.folded == "type" } ? .rclone : .aws
        } else if first.starts(with: "unset ".utf8) || ![nil, "sep"].contains(Self.variable(in: first)) {
            self = .dotenv
        } else if choices.isEmpty, !Self.looksLikeYAML(first), EnpassCSV.matches(text) {
            self = .enpass
        } else if let table = CSVTable(text, choices: choices), !Self.isInsideYAML(table, text: text, first: first) {
            self = .csv
        } else if Self.looksLikeYAML(first) {
            self = .yaml
        } else if Self.lines(of: text).contains(where: { Self.variable(in: $0) != nil }) {
            // The reader will name the line that is wrong.
            self = .dotenv
        } else {
            return nil
        }
    }

    /// A document's start, an item of a list, or a key.
    private static func looksLikeYAML(_ line: ArraySlice<UInt8>) -> Bool {
        if line.elementsEqual("---".utf8) || ["--- ", "%YAML", "- "].contains(where: { line.starts(with: $0.utf8) }) {
            return true
        }
        let end = line.indices.first { index in
            let rest = line[index...].dropFirst()
            return line[index] == .colon && (rest.first?.isBlank != false || rest.starts(with: "\u{a0}".utf8))
        }
        return end.map { !line[..<$0].contains { ",;\t=".utf8.contains($0) } } ?? false
    }

    /// A line of YAML such as `keys: name, password` can pass for a header.
    private static func isInsideYAML(_ table: CSVTable, text: Bytes, first: ArraySlice<UInt8>) -> Bool {
        guard looksLikeYAML(first),
            let header = lines(of: text).dropFirst(table.headerLine - 1).first(where: { _ in true })
        else { return false }
        return header.first == .space || looksLikeYAML(header) || INISection.isComment(header)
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

    static func variable(in line: ArraySlice<UInt8>) -> String? {
        var cursor = Cursor(Bytes(line.withoutOuterSpace.prefix(2 * Limit.nameBytes.maximum)))
        let name = DotEnvScanner.name(&cursor).name
        return !name.isEmpty && cursor.sees("=") ? name : nil
    }
}
