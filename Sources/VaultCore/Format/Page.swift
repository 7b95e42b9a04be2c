import VaultText

/// One entry as a page holds it, not decoded yet. Listing and rewriting a page need no more than this.
package struct EncodedEntry: Sendable {
    let bytes: ArraySlice<UInt8>
    let nameSize: Int

    var nameBytes: ArraySlice<UInt8> { bytes[bytes.startIndex + 2..<bytes.startIndex + 2 + nameSize] }

    package var status: Entry.Status { Entry.Status(rawValue: bytes[bytes.startIndex + 2 + nameSize]) ?? .removed }

    package func precedes(_ other: EncodedEntry) -> Bool { withName { mine in other.withName(mine.precedes) } }

    @inline(__always)
    func withName<Value>(_ body: (UnsafeRawBufferPointer) -> Value) -> Value {
        bytes.withUnsafeBytes { body(UnsafeRawBufferPointer(rebasing: $0[2..<2 + nameSize])) }
    }

    package func name() throws(VaultError) -> EntryName {
        let text = withName { String(ifUTF8: $0) }
        guard let name = text.flatMap(EntryName.init(stored:)) else { throw .damaged(.entry) }
        return name
    }

    package func decoded() throws(VaultError) -> Entry {
        try bytes.withUnsafeBufferPointer { buffer throws(VaultError) in
            var reader = ByteReader(UnsafeRawBufferPointer(buffer), .entry)
            return try Entry(from: &reader)
        }
    }
}

/// A decrypted page: entries in byte order of their names.
struct Page: Sendable {
    /// Room for entries in a page that holds several.
    static let capacity = (32 << 10) - 4

    let entries: [EncodedEntry]

    init(_ plaintext: Bytes) throws(VaultError) {
        entries = try ByteReader.reading(plaintext, .page) { reader throws(VaultError) in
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

    func entry(named name: UnsafeRawBufferPointer) -> EncodedEntry? {
        let index = firstIndex(below: entries.count) { !entries[$0].withName { $0.precedes(name) } }
        return index < entries.count && entries[index].withName(name.isEqual) ? entries[index] : nil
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
