import VaultCrypto
import VaultText

package enum FileFormat: Int, Sendable {
    /// Every member reads every entry.
    case whole = 1
    /// Entries lie in sections, each sealed to its own readers.
    case sections

    /// Format 2's lone LF shows a conversion to CRLF, as the CRLF of both shows one to LF.
    var magic: Bytes { SealedFile.magic + [0, UInt8(rawValue)] + (self == .whole ? [] : [0x1a, .lineFeed]) }
    var preambleSize: Int { magic.count + 112 }
    var largestSlots: Int { self == .whole ? 1 << 17 : 2 << 20 }
}

/// What a vault file shows without a key: the preamble and the slots. Nothing here is authenticated yet.
package struct SealedFile: Sendable {
    static var magic: Bytes { Bytes("VAULT\0\r\n".utf8) }
    static var largestPreamble: Int { FileFormat.sections.preambleSize }
    static let largestManifest = 256 << 20

    private struct Preamble {
        let format: FileFormat
        let id: Bytes32
        let slotsSize: Int
        let manifestSize: Int
        let pagesSize: Int
        let commitment: Bytes32
        let checksum: Bytes32

        init(from reader: inout ByteReader) throws {
            try reader.skip(magic.count)
            let version = try reader.u16()
            guard let format = FileFormat(rawValue: version) else {
                throw version == 0 ? VaultError.damaged(.header) : .newerFormat(version)
            }
            let rest = try reader.copy(format.magic.count - reader.offset)
            guard format.magic.suffix(rest.count) == rest[...] else {
                throw VaultError.damaged(rest == [0x1a, .carriageReturn] ? .lineEnds : .header)
            }
            self.format = format
            id = try reader.bytes32()
            slotsSize = try reader.u32()
            manifestSize = try reader.u32()
            pagesSize = try reader.u64()
            commitment = try reader.bytes32()
            checksum = try reader.bytes32()
        }
    }

    package let source: ByteSource
    let slots: Slots
    let manifest: Range<Int>
    private let preamble: Preamble

    /// `anySize` lets a salvage open a file that was cut short or added to.
    package init(_ source: ByteSource, anySize: Bool = false) throws {
        self.source = source
        let start = try source.read(0..<min(source.size, Self.largestPreamble))
        try Self.checkMagic(start)
        preamble = try ByteReader.reading(start, .size, Preamble.init)
        let slotsStart = preamble.format.preambleSize
        guard preamble.slotsSize <= preamble.format.largestSlots else { throw VaultError.damaged(.header) }
        let slotBytes = try source.read(slotsStart..<slotsStart + preamble.slotsSize)
        guard Hash.blake2b(start[..<(slotsStart - Bytes32.size)] + slotBytes) == preamble.checksum else {
            throw VaultError.damaged(.header)
        }
        manifest = slotsStart + slotBytes.count..<slotsStart + slotBytes.count + preamble.manifestSize
        guard manifest.count <= Self.largestManifest else { throw VaultError.damaged(.manifest) }
        let rest = source.size - manifest.upperBound
        guard anySize ? rest >= 0 : rest == preamble.pagesSize else { throw VaultError.damaged(.size) }
        slots = try Slots(slotBytes, format: preamble.format)
    }

    package var format: FileFormat { preamble.format }
    package var id: Bytes32 { preamble.id }
    package var locks: [PassphraseLock] { slots.locks }
    var commitment: Bytes32 { preamble.commitment }
    /// Covers the rest of the preamble and the slots, and stands for them in the signature.
    var checksum: Bytes32 { preamble.checksum }
    /// The size of all that follows the manifest.
    var pagesSize: Int { preamble.pagesSize }

    /// The size of the whole file, if it starts with a preamble. Nothing has vouched for it yet.
    static func size(declaredBy start: Bytes) -> Int? {
        guard start.starts(with: magic), let preamble = try? ByteReader.reading(start, .size, Preamble.init) else {
            return nil
        }
        return preamble.format.preambleSize + preamble.slotsSize + preamble.manifestSize
            + min(preamble.pagesSize, Int.max / 2)
    }

    private static func checkMagic(_ start: Bytes) throws {
        guard !start.starts(with: magic) else { return }
        if start.starts(with: "VAULT\0\n".utf8) || start.starts(with: "VAULT\0\r\r\n".utf8) {
            throw VaultError.damaged(.lineEnds)
        }
        throw !start.isEmpty && magic.starts(with: start) ? VaultError.damaged(.size) : .notAVault
    }

    func manifestKey(for key: any MemberKey) -> ManifestKey? {
        ManifestKey.opening(slots.boxes, with: key, commitment: format == .whole ? nil : commitment)
    }

    /// Whether one of the slots is for `key`. It says nothing about trust.
    package func hasSlot(for key: any MemberKey) -> Bool { manifestKey(for: key) != nil }

    /// The preamble and the slots of a new file.
    static func header(
        format: FileFormat, id: Bytes32, slots: Slots, manifestSize: Int, pagesSize: Int, commitment: Bytes32
    ) -> (bytes: Bytes, checksum: Bytes32) {
        let slots = slots.encoded
        var preamble = format.magic + id.bytes
        preamble.append(u32: slots.count)
        preamble.append(u32: manifestSize)
        preamble.append(u64: pagesSize)
        preamble += commitment.bytes
        let checksum = Hash.blake2b(preamble + slots)
        return (preamble + checksum.bytes + slots, checksum)
    }
}
