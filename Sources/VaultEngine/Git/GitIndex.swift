import VaultCore
import VaultText

/// Looks one path up in git's index (gitformat-index, versions 2 to 4). Every write must know whether git is in the
/// middle of merging the vault, and starting `git ls-files` for that adds half to the time of a `set`.
enum GitIndex {
    enum Listing { case absent, merged, unmerged }

    /// Ten numbers from `stat` come before an entry's object id.
    private static let statusSize = 40
    private static let extendedFlag = 0x4000
    private static let stageBits = 0x3000
    private static let lengthBits = 0xfff

    /// Nil for an index that is split, damaged or of another version.
    static func listing(of path: String, in index: Bytes) -> Listing? {
        // The file does not say whether ids are SHA-1 or SHA-256, but only one of the two fits its lengths.
        for idSize in [20, 32] {
            if let listing = try? listing(of: Bytes(path.utf8), in: index, idSize: idSize) { return listing }
        }
        return nil
    }

    private static func listing(of path: Bytes, in index: Bytes, idSize: Int) throws -> Listing {
        try ByteReader.reading(index, .header) { reader in
            try reader.require(reader.copy(4) == Bytes("DIRC".utf8))
            let version = try reader.u32()
            try reader.require(version >= 2 && version <= 4)
            var listing = Listing.absent
            var name = Bytes()
            for _ in 0..<(try reader.u32()) {
                let start = reader.offset
                try reader.skip(statusSize + idSize)
                let flags = try reader.u16()
                if flags & extendedFlag != 0 { try reader.skip(2) }
                // Version 4 gives only what sets a name apart from the one before.
                let dropped = version == 4 ? try offset(&reader) : name.count
                try reader.require(dropped <= name.count)
                name.removeLast(dropped)
                while case let byte = try reader.u8(), byte != .nul { name.append(byte) }
                try reader.require(!name.isEmpty && flags & lengthBits == min(name.count, lengthBits))
                if version < 4 { try reader.skip((8 - (reader.offset - start) % 8) % 8) }
                if name == path, listing != .unmerged { listing = flags & stageBits == 0 ? .merged : .unmerged }
            }
            while index.count - reader.offset > idSize {
                // This extension says that more entries lie in another file.
                try reader.require(reader.copy(4) != Bytes("link".utf8))
                try reader.skip(reader.u32())
            }
            try reader.require(index.count - reader.offset == idSize)
            return listing
        }
    }

    private static func offset(_ reader: inout ByteReader) throws -> Int {
        var value = -1
        while true {
            let byte = try reader.u8()
            value = (value + 1) << 7 | Int(byte & 0x7f)
            try reader.require(value < 1 << 32)
            if byte < 0x80 { return value }
        }
    }
}
