import VaultCrypto
import VaultText

/// What the manifest says of one section. Every member can read it and check its signature.
struct SectionRecord: Sendable {
    static let longestLineage = 64
    static let idSize = 16

    let folder: Folder
    let epoch: Bytes32
    let revision: Int
    let time: Timestamp
    let signer: Bytes32
    let slotsSize: Int
    let lineageCount: Int
    let tableSize: Int
    let pagesSize: Int
    let commitment: Bytes32
    let headHash: Bytes32
    let pagesHash: Bytes32
    var signature = Bytes()
    /// The signed bytes as the file had them, kept so that checking a signature need not encode the record again.
    var signedPartAsRead: Bytes?

    /// The size of the slots, the lineage and the table.
    var headSize: Int { slotsSize + lineageCount * Self.idSize + tableSize }
    var size: Int { headSize + pagesSize }

    /// What the section's writer signs. The root's vouches for the passphrase slots, which a writer of one folder could
    /// otherwise spoil.
    func digest(inVault id: Bytes32, locks: [PassphraseLock]) -> Bytes32 {
        Hash.blake2b(
            Bytes("vault2 section".utf8) + id.bytes + signedPart + (folder == .root ? locks.flatMap(\.encoded) : []))
    }

    /// What the table's seal is bound to.
    static func context(vault id: Bytes32, epoch: Bytes32, folder: Folder) -> Bytes {
        id.bytes + epoch.bytes + folder.bytes
    }

    var encoded: Bytes { signedPart + signature }

    private var signedPart: Bytes {
        if let signedPartAsRead { return signedPartAsRead }
        var bytes = Bytes()
        bytes.reserveCapacity(256 + folder.bytes.count)
        bytes.append(u16: folder.bytes.count)
        bytes += folder.bytes + epoch.bytes
        bytes.append(u64: revision)
        bytes.append(time: time)
        bytes += signer.bytes
        bytes.append(u32: slotsSize)
        bytes.append(u16: lineageCount)
        bytes.append(u32: tableSize)
        bytes.append(u64: pagesSize)
        return bytes + commitment.bytes + headHash.bytes + pagesHash.bytes
    }
}

extension SectionRecord {
    /// `folder` is the one that the roster expects here.
    init(from reader: inout ByteReader, of folder: Folder) throws {
        let start = reader.offset
        try reader.require(reader.take(reader.u16()).elementsEqual(folder.bytes))
        self.init(
            folder: folder, epoch: try reader.bytes32(), revision: try reader.u64(), time: try reader.time(),
            signer: try reader.bytes32(), slotsSize: try reader.u32(), lineageCount: try reader.u16(),
            tableSize: try reader.u32(), pagesSize: try reader.u64(), commitment: try reader.bytes32(),
            headHash: try reader.bytes32(), pagesHash: try reader.bytes32())
        signedPartAsRead = Bytes(reader.taken(since: start))
        signature = try reader.copy(PublicKey.signatureSize)
        try reader.require(
            revision > 0 && slotsSize <= FileFormat.sections.largestSlots && lineageCount <= Self.longestLineage
                && tableSize <= SealedFile.largestManifest && pagesSize < 1 << 61)
    }
}
