import VaultSystem
import VaultText

extension Git {
    /// Whether the attributes make git convert the vault's line ends.
    func convertsLineEnds() throws -> Bool {
        // Each answer is a path, an attribute and its value.
        let fields = try run(["check-attr", "-z", "text", "crlf", "eol", "--", name]).split(separator: .nul)
        let values = stride(from: 2, to: fields.count, by: 3).map { String(decoding: fields[$0], as: UTF8.self) }
        guard let text = values.dropLast().first(where: { $0 != "unspecified" }) else {
            return values.last == "lf" || values.last == "crlf"
        }
        return text == "set" || text == "input"
    }

    /// The line to add, and the file to add it to, where a fresh clone would convert the vault's line ends. This clone's own
    /// attributes hide that, so git is asked through an empty repository at `scratch`.
    func missingBinaryAttribute(askingThrough scratch: String) throws -> (line: String, file: String)? {
        if !Path.exists(scratch) { try run(["init", "--quiet", "--bare", "--template=", scratch]) }
        var fresh = self
        fresh.variables = variables.overriding(["GIT_DIR=" + scratch, "GIT_WORK_TREE=" + root])
        guard try fresh.convertsLineEnds() else { return nil }
        // The attributes beside a file overrule those above it.
        let isPlain = name.utf8.allSatisfy { $0.isASCIIAlphanumeric || "._-".utf8.contains($0) }
        let file = String(decoding: trackedPath.utf8.dropLast(name.utf8.count), as: UTF8.self) + ".gitattributes"
        return ((isPlain ? "/" + name : Self.pattern(name)) + " -text", file)
    }
}
