import VaultText

/// A POSIX ACL as Linux stores it: a version, then entries in order. Both supported processors are little-endian.
struct AccessList {
    private struct Entry: BitwiseCopyable {
        let tag: UInt16
        var rights: UInt16
        let id: UInt32
    }

    private enum Tag {
        static let owner: UInt16 = 1
        static let namedUser: UInt16 = 2
        static let owningGroup: UInt16 = 4
        static let namedGroup: UInt16 = 8
    }

    private let version: Bytes
    private var entries: [Entry]

    init(encoded: Bytes) {
        let size = MemoryLayout<Entry>.size
        version = Bytes(encoded.prefix(4))
        entries = stride(from: version.count, through: encoded.count - size, by: size).map { offset in
            encoded.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: Entry.self) }
        }
    }

    var encoded: Bytes {
        version + entries.sorted { ($0.tag, $0.id) < ($1.tag, $1.id) }.withUnsafeBytes { Bytes($0) }
    }

    /// Only root can make a file for someone else, so after another user's write the owner needs an entry by name.
    mutating func keepRights(ofFormerOwner user: UInt32) {
        guard let owner = entries.first(where: { $0.tag == Tag.owner }) else { return }
        entries.removeAll { $0.tag == Tag.namedUser && $0.id == user }
        entries.append(Entry(tag: Tag.namedUser, rights: owner.rights, id: user))
    }

    /// The file's new group gets none of them.
    mutating func keepRights(ofFormerGroup group: UInt32) {
        guard let owning = entries.firstIndex(where: { $0.tag == Tag.owningGroup }) else { return }
        let rights = exchange(&entries[owning].rights, with: 0)
        if let named = entries.firstIndex(where: { $0.tag == Tag.namedGroup && $0.id == group }) {
            entries[named].rights |= rights
        } else {
            entries.append(Entry(tag: Tag.namedGroup, rights: rights, id: group))
        }
    }
}
