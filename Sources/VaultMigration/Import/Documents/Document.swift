import VaultCore
import VaultText

/// Tells apart what comes as JSON or YAML, and hands it to its reader.
enum Document {
    /// Gives the format that it turned out to be.
    static func read(
        _ root: JSONValue, as format: ImportFormat, choices: [ColumnChoice], into batch: inout Batch
    ) throws -> ImportFormat {
        let object = JSONObject(root)
        if format == .legacy { return try read(.legacy) { try LegacySets.read(root, into: &batch) } }
        // Encrypted JSON is recognised only by its keys, which can be wrong, so naming a format overrules it.
        if let tool = Encryptor(ofDocument: object), tool != .unknown || format != .flatJSON {
            throw ImportError(.encrypted(by: tool))
        }
        if format == .flatJSON { return try read(.flatJSON) { try FlatJSON.read(root, isGuess: false, into: &batch) } }
        if choices.isEmpty, let known = try readKnown(object, into: &batch) { return known }
        let records =
            root.shape == .array
            ? try JSONRecords(list: root, choices: choices) : try JSONRecords(object, choices: choices)
        guard let records else {
            return try read(.flatJSON) { try FlatJSON.read(root, isGuess: true, into: &batch) }
        }
        try records.read(into: &batch)
        for (key, value) in records.rest { try FlatJSON.read(value, named: key, isGuess: true, into: &batch) }
        try batch.requireSome("items with a secret")
        return .records
    }

    /// `documents` is a list with each document of a YAML file.
    static func read(
        yaml documents: JSONValue, as wanted: ImportFormat, choices: [ColumnChoice], into batch: inout Batch
    ) throws -> ImportFormat {
        let roots = documents.children.map(\.value).filter { $0.shape != .null }
        if wanted == .yaml, roots.count > 1, try KubernetesSecrets.read(roots, isLone: false, into: &batch) {
            return .kubernetes
        }
        var formats: [ImportFormat] = []
        for root in roots { formats.append(try read(root, as: wanted, choices: choices, into: &batch)) }
        guard let format = formats.first else { throw ImportError(.nothingFound("values")) }
        return format == .flatJSON ? .yaml : format
    }

    private static func read(_ format: ImportFormat, by reader: () throws -> Void) rethrows -> ImportFormat {
        try reader()
        return format
    }

    private static func readKnown(_ root: JSONObject, into batch: inout Batch) throws -> ImportFormat? {
        if JSONArchive.matches(root) { return try read(.json) { try JSONArchive.read(root.value, into: &batch) } }
        if LegacySets.matches(root) { return try read(.legacy) { try LegacySets.read(root.value, into: &batch) } }
        if try KubernetesSecrets.read(root, into: &batch) { return .kubernetes }
        if try AWSListing.read(root, into: &batch) { return .awsListing }
        if try GoogleSecret.read(root, into: &batch) { return .flatJSON }
        return try HashiCorpSecret.read(root, into: &batch) ? .hashiCorp : nil
    }
}
