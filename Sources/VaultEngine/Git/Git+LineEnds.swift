import VaultSystem

extension Git {
    /// The line to add, and the file to add it to, where the work tree's attributes make git convert the vault's line
    /// ends. `git check-attr` cannot say: it counts this clone's own attributes, which a fresh one lacks.
    func missingBinaryAttribute() -> (line: String, file: String)? {
        var text: String?
        var hasEOL = false
        var deciding: (folder: String, path: String)?
        let parts = trackedPath.split(separator: "/")
        for depth in parts.indices {
            let folder = parts[..<depth].map { $0 + "/" }.joined()
            let path = parts[depth...].joined(separator: "/")
            let lines = Self.text(of: Path.join(root, folder + ".gitattributes"))?.split(whereSeparator: \.isNewline)
            for line in lines ?? [] {
                guard let (pattern, attributes) = Self.split(line), Self.matches(pattern, path: path) else { continue }
                for attribute in attributes {
                    if attribute.hasPrefix("eol=") {
                        hasEOL = true
                    } else if ["text", "-text", "!text", "text=auto", "binary", "crlf", "-crlf"].contains(attribute) {
                        text = attribute == "!text" ? nil : attribute
                    } else {
                        continue
                    }
                    deciding = (folder, path)
                }
            }
        }
        guard let deciding, text == "text" || text == "crlf" || (text == nil && hasEOL) else { return nil }
        let isPlain = deciding.path.utf8.allSatisfy { $0.isASCIIAlphanumeric || "._-/".utf8.contains($0) }
        return (
            (isPlain ? "/" + deciding.path : Self.pattern(deciding.path)) + " -text", deciding.folder + ".gitattributes"
        )
    }

    private static func split(_ line: Substring) -> (pattern: String, attributes: [String])? {
        let line = String(line).trimmed
        guard line.first == "\"", let end = line.lastIndex(of: "\""), end > line.startIndex else {
            let words = line.split(whereSeparator: \.isWhitespace).map(String.init)
            return words.first.flatMap { $0.hasPrefix("#") ? nil : ($0, Array(words.dropFirst())) }
        }
        var pattern = ""
        var rest = line[..<end].dropFirst()
        while let character = rest.popFirst() {
            pattern.append(character == "\\" ? rest.popFirst() ?? character : character)
        }
        return (pattern, line[end...].dropFirst().split(whereSeparator: \.isWhitespace).map(String.init))
    }

    /// A pattern without a slash is about the last part of a path, and `**` stands for any number of folders.
    private static func matches(_ pattern: String, path: String) -> Bool {
        guard pattern.contains("/") else { return Wildcard.matches(pattern, Path.name(of: path)) }
        var rests: Set<Int> = [0]
        let names = path.split(separator: "/").map(String.init)
        for part in pattern.split(separator: "/").map(String.init) {
            guard let first = rests.min() else { return false }
            rests =
                part == "**"
                ? Set(first...names.count)
                : Set(rests.filter { $0 < names.count && Wildcard.matches(part, names[$0]) }.map { $0 + 1 })
        }
        return rests.contains(names.count) && !pattern.hasSuffix("/")
    }
}
