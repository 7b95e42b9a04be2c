import VaultCore
import VaultText

/// The entries that a file holds: all of them, each valid and with a name of its own, or an error.
package struct Import: Sendable {
    /// In the order of the file.
    package let entries: [NamedContent]
    package let warnings: [String]
    package let format: ImportFormat

    /// Finds the format unless one is given. `name` replaces the name of a lone entry, and `prefix` goes before each.
    package init(
        _ bytes: Bytes, format wanted: ImportFormat? = nil, prefix: String = "", name: String? = nil
    ) throws(ImportError) {
        let file = try Unwrapped(bytes)
        var batch = Batch()
        do {
            format = try Self.read(file.text, as: wanted, into: &batch)
            entries = try batch.finish(prefix: prefix, loneName: name)
        } catch {
            throw file.located(error)
        }
        warnings = batch.warnings.lines
    }

    private static func read(
        _ text: Bytes, as wanted: ImportFormat?, into batch: inout Batch
    ) throws -> ImportFormat {
        guard !text.allSatisfy(\.isASCIISpace) else { throw ImportError(.empty) }
        var start = Cursor(Bytes(text.prefix(256)))
        guard !start.skip(past: "\nRCLONE_ENCRYPT_V0:") else { throw ImportError(.encrypted(by: "rclone")) }
        guard let format = wanted ?? ImportFormat(detectedIn: text) else { throw ImportError(.unknownFormat) }
        switch format {
        case .json, .legacy, .flatJSON: return try readJSON(JSONValue.lenient(text), as: format, into: &batch)
        case .dotenv: try read(DotEnv(text: text), into: &batch)
        case .csv: try CSVTable.read(text, into: &batch)
        case .aws: try Profiles.readAWS(text, into: &batch)
        case .rclone: try Profiles.readRclone(text, into: &batch)
        }
        return format
    }

    private static func readJSON(
        _ root: JSONValue, as format: ImportFormat, into batch: inout Batch
    ) throws -> ImportFormat {
        if format == .json, JSONArchive.matches(root) {
            try JSONArchive.read(root, into: &batch)
            return .json
        }
        if format == .legacy || (format == .json && LegacySets.matches(root)) {
            try LegacySets.read(root, into: &batch)
            return .legacy
        }
        try FlatJSON.read(root, into: &batch)
        return .flatJSON
    }

    private static func read(_ file: DotEnv, into batch: inout Batch) throws {
        let names = file.variables.lazy.map(\.name)
        guard !names.contains("sops_mac") else { throw ImportError(.encrypted(by: "sops")) }
        batch.warnings = file.findings
        for variable in file.variables {
            try batch.add(Content(value: variable.value), named: variable.name, line: variable.line)
        }
        try batch.requireSome("variables")
    }
}
