import VaultText

/// What a catalog's keys are, and which of them a store has. It holds no value.
public struct SecretReport: Equatable, Sendable {
    /// One key of the catalog.
    public struct Row: Equatable, Sendable {
        /// The entry's whole name.
        public let name: String
        /// The name of the value's Swift type.
        public let type: String
        /// The key's owner.
        public let owner: String?
        /// The key's description.
        public let description: String?
        /// The key's policy.
        public let policy: SecretPolicy
        /// Whether the store has an entry.
        public let isPresent: Bool
    }

    /// In the order of `vault ls`.
    public let rows: [Row]

    /// A table with a header and one line for each key.
    public var text: String {
        var lines = [["NAME", "TYPE", "OWNER", "POLICY", "PRESENT", "DESCRIPTION"]]
        for row in rows {
            let presence = row.isPresent ? "yes" : "no"
            let cells = [row.name, row.type, row.owner, row.policy.rawValue, presence, row.description]
            lines.append(cells.map { Self.oneLine($0 ?? "-") })
        }
        let widths = lines[0].indices.map { column in lines.map { $0[column].count }.max() ?? 0 }
        return lines.map { cells in
            let padded = zip(cells, widths).map { $0 + String(repeating: " ", count: $1 - $0.count) }
            return padded.joined(separator: "  ").trimmed + "\n"
        }.joined()
    }

    /// An array of objects with the keys `name`, `type`, `owner`, `description`, `policy` and `present`.
    public var json: String {
        let objects = rows.map { row in
            JSON.object([
                ("name", .string(row.name)), ("type", .string(row.type)), ("owner", .optional(row.owner)),
                ("description", .optional(row.description)), ("policy", .string(row.policy.rawValue)),
                ("present", .bool(row.isPresent)),
            ])
        }
        return String(decoding: JSON.array(objects).pretty, as: UTF8.self)
    }

    private static func oneLine(_ text: String) -> String {
        let scalars = text.unicodeScalars.map { $0.value < 0x20 || (0x7f..<0xa0).contains($0.value) ? " " : $0 }
        return String(String.UnicodeScalarView(scalars))
    }
}
