import VaultCore
import VaultText

package enum ExportFormat: String, CaseIterable, Sendable {
    case json
    case legacy = "r2-json"
    case csv

    /// Whether an entry of this kind is written with its values, so that a protected one must be opened first.
    package func reveals(_ kind: Kind) -> Bool { self == .csv || (self == .legacy && kind == .r2) }
}

package enum ExportError: Error, Equatable, Sendable, CustomStringConvertible {
    case stillProtected(EntryName)
    case notText(field: String, in: EntryName)

    package var description: String {
        switch self {
        case .stillProtected(let name): "'\(name)' is protected, which only the json format can hold"
        case .notText(let field, let name): "the field '\(field)' of '\(name)' is not text, which r2-json cannot hold"
        }
    }
}

/// Entries as a file of plaintext.
package struct Export: Sendable {
    package let bytes: Bytes
    package let warnings: [String]

    package init(_ entries: [NamedContent], format: ExportFormat) throws {
        if let sealed = entries.first(where: { $0.content.protection != nil && format.reveals($0.content.kind) }) {
            throw ExportError.stillProtected(sealed.name)
        }
        var warnings = Warnings()
        switch format {
        case .json: bytes = JSONArchive.write(entries)
        case .csv: bytes = CSVArchive.write(entries)
        case .legacy: bytes = try LegacyArray.write(entries, warnings: &warnings)
        }
        if bytes.count > Limit.importBytes.maximum {
            warnings.add(.odd, "export in parts to import this again: \(Limit.importBytes.rule)")
        }
        self.warnings = warnings.lines
    }
}
