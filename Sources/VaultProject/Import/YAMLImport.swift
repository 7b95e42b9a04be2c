import VaultCore
import VaultCrypto
import VaultMigration
import VaultText

/// Rewrites YAML as JSON, so that both go through the same readers. Each scalar becomes a string, and each value stays
/// on its line, which errors and warnings then name.
package struct YAMLImport {
    /// A document is held as a tree, which takes many times the memory of its text.
    private static let limits = YAMLLimits(mebibytes: 32, depth: Limit.nesting.maximum, aliases: Limit.entries.maximum)
    private static let standardTags = "tag:yaml.org,2002:"

    private var output = Bytes()
    private var line = 1

    /// A JSON list of the documents in `text`.
    package static func json(from text: Bytes) throws -> Bytes {
        let documents: [YAMLNode]
        do { documents = try YAMLReader.documents(in: text, within: limits) } catch {
            throw ImportError(.badYAML(error.cause), line: error.line)
        }
        var writer = YAMLImport()
        try writer.write(documents)
        return writer.output
    }

    private mutating func write(_ items: [YAMLNode]) throws {
        output += "[".utf8
        for (index, item) in items.enumerated() {
            if index > 0 { output += ",".utf8 }
            try write(item)
        }
        output += "]".utf8
    }

    private mutating func write(_ node: YAMLNode) throws {
        // Ansible's tag marks ciphertext, which the readers refuse by name.
        if let tag = node.tag, !tag.hasPrefix(Self.standardTags), tag != "!vault" {
            let fault = "a tag leaves the value to its program; put quotes around a value that starts with !"
            throw ImportError(.badYAML(fault), line: node.line)
        }
        // An alias points back to an earlier line, and stays where it is.
        output += repeatElement(.lineFeed, count: max(0, node.line - line))
        line = max(line, node.line)
        switch node.value {
        case .scalar(let text): output += try Self.json(of: node, text: text).compactWithRawUnicode
        case .list(let items): try write(items)
        case .map(let pairs):
            output += "{".utf8
            for (index, pair) in pairs.enumerated() {
                if index > 0 { output += ",".utf8 }
                output += JSON.string(pair.key).compactWithRawUnicode + ":".utf8
                try write(pair.value)
            }
            output += "}".utf8
        }
    }

    private static func json(of scalar: YAMLNode, text: String) throws -> JSON {
        if scalar.isNull || scalar.tag == standardTags + "null" { return .null }
        guard scalar.tag == standardTags + "binary" else { return .string(text) }
        guard let bytes = Base64.decode(text.utf8.filter { !$0.isASCIISpace }), let decoded = String(ifUTF8: bytes)
        else {
            throw ImportError(
                .badYAML("a !!binary value is not text; store that one with `vault add`"), line: scalar.line)
        }
        return .string(decoded)
    }
}
