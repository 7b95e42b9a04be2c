import VaultText

/// The top of a `vault.yaml` together with one of its environments, and those that it extends.
package struct ProjectEnvironment: Sendable {
    package static let placeholder = "$env"

    /// The environments that it extends, the farthest first, and then its own name. Empty where the file names none.
    package let lineage: [String]
    package let section: ProjectFile.Section

    package var name: String? { lineage.last }
    /// For messages.
    package var title: String { name ?? "the project" }

    /// A selector or a reference, with this environment's name for `$env`.
    package func named(in text: String) -> String { name.map { Self.text(text, naming: $0) } ?? text }

    /// What a reference may stand for, in the order to try: with this environment's name, then with its bases'.
    func candidates(for reference: String) -> [String] {
        guard lineage.count > 1, Self.hasPlaceholder(reference) else { return [named(in: reference)] }
        return lineage.reversed().map { Self.text(reference, naming: $0) }
    }

    static func text(_ text: String, naming name: String) -> String {
        var rest = Bytes(text.utf8)[...]
        var result = Bytes()
        while let found = placeholder(in: rest) {
            result += rest[..<found.lowerBound] + name.utf8
            rest = rest[found.upperBound...]
        }
        return String(decoding: result + rest, as: UTF8.self)
    }

    static func hasPlaceholder(_ text: String) -> Bool { placeholder(in: Bytes(text.utf8)[...]) != nil }

    /// `$env-db` holds one, and `$envelope` does not.
    static func placeholder(in text: ArraySlice<UInt8>) -> Range<Int>? {
        for start in text.indices where text[start] == UInt8(ascii: "$") {
            guard text[start...].starts(with: placeholder.utf8) else { continue }
            let end = start + placeholder.utf8.count
            if text[end...].first?.isASCIIAlphanumeric != true { return start..<end }
        }
        return nil
    }
}
