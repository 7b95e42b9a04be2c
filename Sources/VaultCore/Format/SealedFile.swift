import VaultCrypto
import VaultText

/// What a vault file shows without a key: the preamble and the slots. Nothing here is authenticated yet.
package struct SealedFile: Sendable {
    package static let formatVersion = 1
    static var magic: Bytes { Bytes("VAULT\0\r\n".utf8) }
    static let preambleSize = 122
    private static let checkedSize = 90
    private static let largestSlots = 1 << 17
    static let largestManifest = 256 << 20
    private static let keySlot: UInt8 = 1
    private static let passphraseSlot: UInt8 = 2

    package let source: ByteSource
    package let id: Bytes32
    package private(set) var locks: [PassphraseLock] = []
    private(set) var boxes: [Bytes] = []
    let commitment: Bytes32
    /// Covers the rest of the preamble and the slots, and stands for them in the signature.
    let checksum: Bytes32
    let manifest: Range<Int>
    let pagesSize: Int

    /// `anySize` lets a salvage open a file that was cut short or added to.
    package init(_ source: ByteSource, anySize: Bool = false) throws {
        self.source = source
        let preamble = try source.read(0..<min(source.size, Self.preambleSize))
        try Self.checkMagic(preamble)
        let slotsSize: Int
        let manifestSize: Int
        (id, slotsSize, manifestSize, pagesSize, commitment, checksum) = try ByteReader.reading(preamble, .size) {
            reader in
            _ = try reader.take(8)
            let version = try reader.u16()
            guard version == Self.formatVersion else {
                throw version == 0 ? VaultError.damaged(.header) : .newerFormat(version)
            }
            return try (reader.bytes32(), reader.u32(), reader.u32(), reader.u64(), reader.bytes32(), reader.bytes32())
        }
        guard slotsSize <= Self.largestSlots else { throw VaultError.damaged(.header) }
        let slots = try source.read(Self.preambleSize..<Self.preambleSize + slotsSize)
        guard Hash.blake2b(preamble[..<Self.checkedSize] + slots) == checksum else { throw VaultError.damaged(.header) }
        manifest = Self.preambleSize + slotsSize..<Self.preambleSize + slotsSize + manifestSize
        guard manifestSize <= Self.largestManifest else { throw VaultError.damaged(.manifest) }
        let rest = source.size - manifest.upperBound
        guard anySize ? rest >= 0 : rest == pagesSize else { throw VaultError.damaged(.size) }
        try ByteReader.reading(slots, .slots) { reader in try readSlots(&reader) }
    }

    /// The size of the whole file, if this is a preamble of our format. Nothing has vouched for it yet.
    static func size(declaredBy preamble: Bytes) -> Int? {
        try? ByteReader.reading(preamble, .size) { reader in
            let (start, version, _) = try (reader.copy(magic.count), reader.u16(), reader.bytes32())
            try reader.require(start == magic && version == formatVersion)
            return try preambleSize + reader.u32() + reader.u32() + min(reader.u64(), Int.max / 2)
        }
    }

    private static func checkMagic(_ start: Bytes) throws {
        guard !start.starts(with: magic) else { return }
        if start.starts(with: "VAULT\0\n".utf8) || start.starts(with: "VAULT\0\r\r\n".utf8) {
            throw VaultError.damaged(.lineEnds)
        }
        throw !start.isEmpty && magic.starts(with: start) ? VaultError.damaged(.size) : .notAVault
    }

    private mutating func readSlots(_ reader: inout ByteReader) throws {
        while !reader.isAtEnd {
            let type = try reader.u8()
            let size = try reader.u16()
            if type == Self.keySlot {
                try reader.require(size == SealedBox.size && locks.isEmpty)
                boxes.append(try reader.copy(size))
            } else {
                try reader.require(type == Self.passphraseSlot && size == PassphraseLock.size)
                locks.append(try PassphraseLock(from: &reader))
            }
        }
        try reader.require(
            !boxes.isEmpty && boxes.count <= Limit.members.maximum && locks.count <= Limit.passphrases.maximum)
    }

    /// Whether one of the slots is for `key`. It says nothing about trust.
    package func hasSlot(for key: any MemberKey) -> Bool { ManifestKey.opening(boxes, with: key) != nil }

    /// The preamble and the slots of a new file.
    static func header(
        id: Bytes32, boxes: [Bytes], locks: [PassphraseLock], manifestSize: Int, pagesSize: Int, commitment: Bytes32
    ) -> (bytes: Bytes, checksum: Bytes32) {
        var slots = Bytes()
        for (type, body) in boxes.map({ (keySlot, $0) }) + locks.map({ (passphraseSlot, $0.encoded) }) {
            slots.append(type)
            slots.append(u16: body.count)
            slots += body
        }
        var preamble = magic
        preamble.append(u16: formatVersion)
        preamble += id.bytes
        preamble.append(u32: slots.count)
        preamble.append(u32: manifestSize)
        preamble.append(u64: pagesSize)
        preamble += commitment.bytes
        let checksum = Hash.blake2b(preamble + slots)
        return (preamble + checksum.bytes + slots, checksum)
    }
}
