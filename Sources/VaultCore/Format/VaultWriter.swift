import VaultCrypto
import VaultText

/// Seals and signs one new revision, from pages that are laid out already.
struct VaultWriter {
    /// A section as it goes into a file.
    struct SealedSection {
        let record: SectionRecord
        let bytes: ByteSource
    }

    private let recipients: Recipients
    private let time: Timestamp
    private let signer: any MemberKey
    private let sealer: BoxSealer

    init(to recipients: Recipients, time: Timestamp, signer: any MemberKey) throws {
        guard let sealer = BoxSealer(for: recipients.roster.members.map(\.key)) else {
            throw VaultError.invalid(.publicKey(.unusable))
        }
        self.recipients = recipients
        self.time = time
        self.signer = signer
        self.sealer = sealer
    }

    private var roster: Roster { recipients.roster }

    /// A file of format 1.
    func file(of pages: consuming PageWriter, revision: Int) throws -> ByteSource {
        var pages = pages
        let size = try pages.finish()
        return try file(
            .whole, revision: revision, contentsSize: size, write: pages.writeTable, followedBy: pages.pages)
    }

    /// A file of format 2.
    func file(of sections: [SealedSection], revision: Int) throws -> ByteSource {
        var records = Bytes()
        var rest = ByteSource()
        records.append(u16: sections.count)
        for section in sections {
            records += section.record.encoded
            rest.append(section.bytes)
        }
        return try file(
            .sections, revision: revision, contentsSize: records.count, write: { $0.copyBytes(from: records) },
            followedBy: rest)
    }

    func section(_ folder: Folder, of pages: consuming PageWriter, revision: Int, lineage: [Bytes]) throws
        -> SealedSection
    {
        var pages = pages
        let epoch = roster.epoch(of: folder)
        let key = ManifestKey.random()
        let table = try Self.padded(size: pages.finish(), write: pages.writeTable).lend {
            key.cipher.seal(
                $0, nonce: CipherKey.onlyNonce,
                context: SectionRecord.context(vault: roster.id, epoch: epoch, folder: folder))
        }
        let readers = roster.members.indices.filter { roster.members[$0].access.reads(folder) }
        let slots = Slots(boxes: key.sealed(by: sealer, to: readers)).encoded
        let head = slots + lineage.joined() + table
        var record = SectionRecord(
            folder: folder, epoch: epoch, revision: revision, time: time, signer: signer.publicKey.signing,
            slotsSize: slots.count, lineageCount: lineage.count, tableSize: table.count, pagesSize: pages.pages.size,
            commitment: key.commitment, headHash: Hash.blake2b(head),
            pagesHash: try pages.pages.hash(of: 0..<pages.pages.size))
        record.signature = signer.sign(record.digest(inVault: roster.id, locks: recipients.locks))
        var bytes = ByteSource(head)
        bytes.append(pages.pages)
        return SealedSection(record: record, bytes: bytes)
    }

    private func file(
        _ format: FileFormat, revision: Int, contentsSize: Int, write: (UnsafeMutableRawBufferPointer) -> Void,
        followedBy rest: ByteSource
    ) throws -> ByteSource {
        var start = Bytes()
        start.append(u32: roster.encoded.count)
        start += roster.encoded
        start.append(u64: revision)
        start.append(time: time)
        start += signer.publicKey.signing.bytes
        let signedSize = start.count + contentsSize
        let size = signedSize + PublicKey.signatureSize
        let key = ManifestKey.random()
        let boxes = key.sealed(by: sealer, to: Array(roster.members.indices), bindingCommitment: format == .sections)
        let header = SealedFile.header(
            format: format, id: roster.id, slots: Slots(boxes: boxes, locks: recipients.locks),
            manifestSize: Padding.size(for: size) + CipherKey.tagSize, pagesSize: rest.size, commitment: key.commitment)
        let manifest = try Self.padded(size: size) { buffer in
            buffer.copyBytes(from: start)
            write(UnsafeMutableRawBufferPointer(rebasing: buffer[start.count...]))
            let hash = Hash.blake2b(UnsafeRawBufferPointer(rebasing: buffer[..<signedSize]))
            let signature = signer.sign(Manifest.digest(format: format, checksum: header.checksum, hash: hash))
            UnsafeMutableRawBufferPointer(rebasing: buffer[signedSize...]).copyBytes(from: signature)
        }
        var file = ByteSource(header.bytes + manifest.lend { key.cipher.seal($0, nonce: CipherKey.onlyNonce) })
        file.append(rest)
        return file
    }

    private static func padded(size: Int, write: (UnsafeMutableRawBufferPointer) -> Void) throws -> SecretBytes {
        let padded = Padding.size(for: size)
        guard padded + CipherKey.tagSize <= SealedFile.largestManifest else { throw VaultError.pastLimit(.entries) }
        return SecretBytes(count: padded) { buffer in
            buffer.initializeMemory(as: UInt8.self, repeating: 0)
            write(buffer)
        }
    }
}

extension VaultWriter.SealedSection {
    /// Byte for byte. Nil for a file of format 1, whose one section cannot stand by itself.
    init?(carrying section: Section) {
        guard let sealed = section.sealed else { return nil }
        var bytes = ByteSource()
        bytes.append(sealed.file.source, range: sealed.start..<sealed.start + sealed.record.size)
        self.init(record: sealed.record, bytes: bytes)
    }
}
