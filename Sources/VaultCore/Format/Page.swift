import VaultCrypto
import VaultText

/// One entry as a page holds it, not decoded yet. Listing and rewriting a page need no more than this.
package struct EncodedEntry: Sendable {
    let bytes: ArraySlice<UInt8>
    let nameSize: Int

    var nameBytes: ArraySlice<UInt8> { bytes[bytes.startIndex + 2..<bytes.startIndex + 2 + nameSize] }

    package var status: Entry.Status { Entry.Status(rawValue: bytes[bytes.startIndex + 2 + nameSize]) ?? .removed }

    package func precedes(_ other: EncodedEntry) -> Bool { withName { mine in other.withName(mine.precedes) } }

    static func sorted(_ entries: [EncodedEntry]) -> [EncodedEntry] {
        NameIndex(of: entries).order().map { entries[$0] }
    }

    @inline(__always)
    func withName<Value>(_ body: (UnsafeRawBufferPointer) -> Value) -> Value {
        bytes.withUnsafeBytes { body($0.part(2..<2 + nameSize)) }
    }

    package func name() throws -> EntryName {
        let text = withName { String(ifUTF8: $0) }
        guard let name = text.flatMap(EntryName.init(stored:)) else { throw VaultError.damaged(.entry) }
        return name
    }

    package func decoded() throws -> Entry { try decoded(as: name()) }

    /// For an entry that was found by its name.
    func decoded(as name: EntryName) throws -> Entry {
        try bytes.withUnsafeBytes { buffer in
            var reader = ByteReader(buffer, .entry)
            try reader.skip(2 + nameSize)
            return try Entry(name, from: &reader)
        }
    }
}

/// How many bytes of entries a writer puts in a page. Readers take any size.
///
/// A read opens, and a write renews, one page and the whole page table. Their sum is least when pages grow as the square
/// root of the vault. Below 8 KiB padding would take the gain, and above 64 KiB a walk would hold too few to share out.
struct PageSize {
    private static let countSize = 4

    /// What a newly cut page holds at most.
    let fresh: Int
    /// What a page may grow to before it is cut again, so that the first edit after an import splits nothing.
    let limit: Int

    init(forVaultOf bytes: Int) {
        let best = Int(Double(bytes).squareRoot()) * 8
        let size = min(max(best / 4096 * 4096, 8 << 10), 64 << 10)
        fresh = size - Self.countSize
        limit = 2 * size - Self.countSize
    }

    static func isSmallestSize(_ row: PageRow) -> Bool {
        row.place.count == Padding.size(for: countSize) + CipherKey.tagSize
    }

    func isWithinLimit(_ row: PageRow) -> Bool { row.place.count <= limit + Self.countSize + CipherKey.tagSize }
}

/// A decrypted page: entries in byte order of their names.
struct Page: Sendable {
    let entries: [EncodedEntry]

    init(_ plaintext: Bytes) throws {
        entries = try ByteReader.reading(plaintext, .page) { reader in
            var entries: [EncodedEntry] = []
            var previous = UnsafeRawBufferPointer(start: nil, count: 0)
            let count = try reader.u32()
            entries.reserveCapacity(min(count, 1024))
            for _ in 0..<count {
                let start = reader.offset
                let name = try reader.take(reader.u16())
                try reader.require(previous.precedes(name))
                _ = try reader.require(Entry.Status(rawValue: reader.u8()))
                _ = try reader.take(reader.u32())
                entries.append(EncodedEntry(bytes: plaintext[start..<reader.offset], nameSize: name.count))
                previous = name
            }
            try reader.padding()
            return entries
        }
    }

    static func plaintext(of entries: ArraySlice<EncodedEntry>) -> Bytes {
        let size = Padding.size(for: entries.reduce(4) { $0 + $1.bytes.count })
        var bytes = Bytes()
        bytes.reserveCapacity(size)
        bytes.append(u32: entries.count)
        for entry in entries { bytes += entry.bytes }
        bytes += repeatElement(0, count: size - bytes.count)
        return bytes
    }

    static func counts(of entries: ArraySlice<EncodedEntry>) -> (live: Int, conflicts: Int) {
        (entries.count { $0.status != .removed }, entries.count { $0.status == .conflict })
    }
}
