import VaultSystem
import VaultText

/// The sizes that a vault and its inputs may have.
package enum Limit: Sendable, CaseIterable {
    case nameBytes, fields, valueBytes, entryBytes, noteBytes, tags, importBytes, nesting, entries, members,
        passphrases, folders

    package var maximum: Int {
        switch self {
        case .nameBytes: 512
        case .fields, .tags, .folders: 256
        case .valueBytes, .noteBytes: 16 << 20
        case .entryBytes, .importBytes: 256 << 20
        case .nesting: 64
        case .entries: 1_000_000
        case .members: 1000
        case .passphrases: 4
        }
    }

    package var rule: String {
        switch self {
        case .nameBytes: "a name holds at most 512 bytes"
        case .fields: "an entry has at most 256 fields"
        case .valueBytes: "a value holds at most 16 MiB"
        case .entryBytes: "the fields of one entry hold at most 256 MiB together"
        case .noteBytes: "a note holds at most 16 MiB"
        case .tags: "an entry has at most 256 tags"
        case .importBytes: "an imported file holds at most 256 MiB"
        case .nesting: "nesting goes at most 64 levels deep"
        case .entries: "a vault holds at most 1,000,000 entries"
        case .members: "a vault has at most 1,000 members"
        case .folders: "a vault grants at most 256 folders"
        case .passphrases: "a vault has at most 4 passphrases"
        }
    }

    package func check(_ count: Int) throws(VaultError) {
        guard count <= maximum else { throw .pastLimit(self) }
    }
}

extension File {
    /// Reads to the end, or stops as soon as there is more than `limit` and `slack` allow.
    package func readAll(within limit: Limit, slack: Int = 0) throws -> Bytes {
        do { return try readAll(limit: limit.maximum + slack) } catch  where error.isOverLimit {
            throw VaultError.pastLimit(limit)
        }
    }
}
