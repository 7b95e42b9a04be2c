import VaultCore
import VaultCrypto
import VaultText

/// The R2 sets among some entries, as the array that the R2 Vault app kept.
enum LegacyArray {
    /// Sets that came from such an array are in its order, and the others follow by name.
    static func write(_ entries: [NamedContent], warnings: inout Warnings) throws -> Bytes {
        for entry in entries where entry.content.kind != .r2 {
            warnings.add(.skipped, "skipped '\(entry.name)', which is not an R2 set")
        }
        let sets = entries.filter { $0.content.kind == .r2 }.sorted {
            ($0.content.metadata.position ?? .max, $0.name) < ($1.content.metadata.position ?? .max, $1.name)
        }
        var objects: [JSON] = []
        for set in sets {
            if set.content["bucketName"] == nil {
                warnings.add(.odd, "'\(set.name)' has no bucketName, which the R2 Vault app needs")
            }
            objects.append(try object(for: set))
        }
        return JSON.array(objects).pretty
    }

    /// The app loads no set at all if one lacks a UUID. This one, of version 8, is the same in every export.
    private static func identifier(for name: EntryName) -> String {
        var bytes = Hash.blake2b(Bytes(name.text.utf8)).bytes
        bytes[6] = bytes[6] & 0x0f | 0x80
        bytes[8] = bytes[8] & 0x3f | 0x80
        return [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { Hex.encode(Bytes(bytes[$0])).uppercased() }.joined(
            separator: "-")
    }

    private static func object(for set: NamedContent) throws -> JSON {
        let others = set.content.fields.filter { !SetFields.known.contains($0.name) && !$0.isBookkeeping }
        var pairs: [(key: String, value: JSON)] = []
        // A set that has a position was imported from a legacy array, and is exported exactly as it came.
        if set.content["id"] == nil, set.content.metadata.position == nil {
            pairs.append(("id", .string(identifier(for: set.name))))
        }
        for field in SetFields.known.compactMap(set.content.field) + others {
            guard let text = String(ifUTF8: field.value) else {
                throw ExportError.notText(field: field.name, in: set.name)
            }
            // `isLiteral` can come from an imported file. Text that is not one JSON value could add keys, so it is
            // quoted.
            let isLiteral = field.isLiteral && (try? JSONValue.strict(field.value)) != nil
            pairs.append((field.name, isLiteral ? .literal(text) : .string(text)))
        }
        return .object(pairs)
    }
}
