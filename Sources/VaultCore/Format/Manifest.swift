import VaultCrypto
import VaultText

/// The decrypted manifest. Reading it checks its shape; `Vault` checks who signed it.
struct Manifest: Sendable {
    enum Contents {
        case pages([PageRow])
        case sections([SectionRecord])
    }

    let roster: Roster
    let revision: Int
    let time: Timestamp
    let signer: Bytes32
    let contents: Contents
    /// The hash of the signed part.
    let hash: Bytes32
    let signature: Bytes

    init(_ plaintext: UnsafeRawBufferPointer, of file: SealedFile) throws {
        var reader = ByteReader(plaintext, .manifest)
        roster = try Roster(reader.take(reader.u32()))
        guard roster.hasSections == (file.format == .sections) else { throw VaultError.damaged(.roster) }
        revision = try reader.u64()
        time = try reader.time()
        signer = try reader.bytes32()
        try reader.require(revision > 0)
        if file.format == .whole {
            let rows = try PageTable.readRows(&reader)
            try reader.require(rows.last?.place.upperBound == file.pagesSize)
            contents = .pages(rows)
        } else {
            contents = .sections(try Self.readSections(&reader, of: file, layout: roster.layout))
        }
        hash = Hash.blake2b(reader.taken(since: 0))
        signature = try reader.copy(PublicKey.signatureSize)
        try reader.padding()
    }

    private static func readSections(_ reader: inout ByteReader, of file: SealedFile, layout: Layout) throws
        -> [SectionRecord]
    {
        try reader.require(reader.u16() == layout.folders.count)
        var left = file.pagesSize
        let records = try layout.folders.map { folder in
            let record = try SectionRecord(from: &reader, of: folder)
            try reader.require(record.size <= left)
            left -= record.size
            return record
        }
        try reader.require(left == 0)
        return records
    }

    /// What the writer signs.
    static func digest(format: FileFormat, checksum: Bytes32, hash: Bytes32) -> Bytes32 {
        Hash.blake2b(Bytes((format == .whole ? "vault1 file" : "vault2 file").utf8) + checksum.bytes + hash.bytes)
    }
}
