import VaultText

extension DotEnv {
    /// As `read`, but also takes the flat JSON and YAML of sops, Doppler and Infisical, in which nothing is expanded.
    /// `yamlAsJSON` is as in `Import.Options`.
    package mutating func read(
        anyFormat bytes: Bytes, from source: String, yamlAsJSON: (Bytes) throws -> Bytes
    ) throws(ImportError) {
        findings.source = source
        do {
            if let tool = Encryptor(ofFile: bytes) { throw ImportError(.encrypted(by: tool)) }
            let text = EnvFile.isVerbatim(bytes) ? [] : try TextDecoding.decode(bytes)
            if ImportFormat.looksLikeJSON(text), text.contains(UInt8(ascii: "{")) {
                try add(document: JSONValue.lenient(text))
            } else if dialect == nil, Self.isYAML(text) {
                for (_, root) in try JSONValue.documentList(yamlAsJSON(text)).children where root.shape != .null {
                    try add(document: root)
                }
            } else {
                try read(bytes, from: source)
            }
        } catch { throw ImportError(from: error).from(source) }
    }

    /// Compose also takes `NAME: value`, so a file is YAML only if none of its lines starts with `NAME=`.
    private static func isYAML(_ text: Bytes) -> Bool {
        ImportFormat(detectedIn: text) == .yaml
            && !text.split(separator: .lineFeed).contains { line in
                line.first?.isBlank == false && ImportFormat.variable(in: line) != nil
            }
    }

    private mutating func add(document root: JSONValue) throws {
        if let tool = Encryptor(ofDocument: JSONObject(root)), tool != .unknown {
            throw ImportError(.encrypted(by: tool))
        }
        guard root.shape == .object || root.shape == .array else { throw root.error(.notFlat) }
        for (key, item) in root.children {
            // Infisical's JSON is a list of objects.
            let (name, value) = root.shape == .array ? (item["key"]?.string, item["value"]) : (key, item)
            guard let name, let value, value.shape != .object, value.shape != .array else { throw item.error(.notFlat) }
            if let bytes = value.scalar {
                try add(Assignment(name: name, value: bytes, line: value.line))
            } else {
                findings.add(.skipped, line: value.line, "skipped '\(name.asLabel)', which is null")
            }
        }
    }
}
