import VaultCore
import VaultText

/// Reads files one after another into one `Import`. `source` is what errors and warnings call each.
package struct Importer {
    private let options: Import.Options
    private var batch = Batch()
    private var formats: [ImportFormat] = []
    /// AWS splits a profile over two files, so profiles wait until all are read.
    private var profiles = INIFile()
    private var hasUsedColumns = false

    package init(_ options: Import.Options) { self.options = options }

    package mutating func read(_ bytes: Bytes, from source: String?) throws(ImportError) {
        batch.begin(source)
        var file: Unwrapped?
        do {
            try Limit.importBytes.check(bytes.count)
            try EmptyLines.check(bytes)
            if options.format ?? .dotenv == .dotenv, EnvFile.isVerbatim(bytes) {
                try EnvFile.read(bytes, of: bytes, options, into: &batch)
                return note(.dotenv)
            }
            if let tool = Encryptor(ofFile: bytes) { throw ImportError(.encrypted(by: tool)) }
            let unwrapped = try Unwrapped(bytes)
            file = unwrapped
            note(try read(text: unwrapped.text, of: bytes))
        } catch {
            let failure = file?.located(error) ?? ImportError(from: error)
            throw Self.explained(failure, content: file?.text ?? bytes).from(source)
        }
    }

    /// What a reader expected is of no use to someone who gave it another kind of file.
    private static func explained(_ failure: ImportError, content: Bytes) -> ImportError {
        if case .encrypted = failure.cause { return failure }
        if failure.cause == .mostlyEmpty { return failure }
        guard failure.wrapper == nil, !PropertyList.isXML(content), let foreign = ForeignFormat(of: content) else {
            return failure
        }
        return ImportError(.foreign(foreign))
    }

    /// `name` is the entry's path in its store.
    package mutating func read(passEntry bytes: Bytes, named name: String, from source: String) throws(ImportError) {
        batch.begin(source)
        do { try PassEntry.read(bytes, named: name, into: &batch) } catch {
            throw ImportError(from: error).from(source)
        }
        note(.pass)
    }

    package mutating func skip(_ source: String, because reason: String) {
        batch.begin(source)
        batch.warnings.add(.skipped, "skipped, since \(reason)")
    }

    package mutating func finish() throws(ImportError) -> Import {
        do {
            if formats.contains(.aws) { try Profiles.readAWS(profiles.sections, into: &batch) }
            batch.begin(batch.onlySource)
            guard options.columns.isEmpty || hasUsedColumns else {
                throw ImportError(.noSuchColumn(options.columns.map(\.header)))
            }
            let entries = try batch.finish(prefix: options.prefix, loneName: options.name)
            return Import(entries: entries, warnings: batch.warnings.lines, formats: formats)
        } catch {
            throw ImportError(from: error).from(batch.warnings.source)
        }
    }

    private mutating func note(_ format: ImportFormat) {
        if !formats.contains(format) { formats.append(format) }
        if format == .records || format == .csv { hasUsedColumns = true }
    }

    private mutating func read(text: Bytes, of bytes: Bytes) throws -> ImportFormat {
        guard !text.allSatisfy(\.isASCIISpace) else { throw ImportError(.empty) }
        if let tool = Encryptor(ofFile: text) { throw ImportError(.encrypted(by: tool)) }
        guard let format = options.format ?? ImportFormat(detectedIn: text, choices: options.columns) else {
            throw CSVTable.refusal(of: text, choices: options.columns) ?? ImportError(.unknownFormat)
        }
        switch format {
        case .json, .legacy, .flatJSON, .records, .kubernetes, .awsListing, .hashiCorp, .yaml:
            return try readDocument(text, as: format)
        case .dotenv: try EnvFile.read(text, of: bytes, options, into: &batch)
        case .csv: try CSVTable.read(text, choices: options.columns, into: &batch)
        case .keeper: try KeeperCSV.read(text, into: &batch)
        case .enpass: try EnpassCSV.read(text, into: &batch)
        case .aws: try profiles.read(text, warnings: &batch.warnings, renamed: Profiles.profileName)
        case .rclone: try Profiles.readRclone(text, into: &batch)
        case .pass: throw ImportError(.expected("the folder of a pass store"))
        }
        return format
    }

    private mutating func readDocument(_ text: Bytes, as format: ImportFormat) throws -> ImportFormat {
        let isYAML = format == .yaml || (format == .flatJSON && ImportFormat(detectedIn: text) == .yaml)
        guard isYAML else {
            return try Document.read(JSONValue.lenient(text), as: format, choices: options.columns, into: &batch)
        }
        guard let yamlAsJSON = options.yamlAsJSON else { throw ImportError(.unknownFormat) }
        return try Document.read(
            yaml: JSONValue.documentList(yamlAsJSON(text)), as: format, choices: options.columns, into: &batch)
    }
}
