import Synchronization
import VaultCrypto
import VaultText

/// The entries that have the same readers and writers. A file of format 1 is one section.
package final class Section: Sendable {
    /// What opening a section of format 2 takes.
    struct Sealed {
        let record: SectionRecord
        let file: SealedFile
        let start: Int
        /// Its place in the roster's layout.
        let index: Int
        /// Nil for someone who does not read it.
        let key: (any MemberKey)?
    }

    package let folder: Folder
    package let signer: Member
    package let revision: Int
    /// Names this exact copy: it is what its writer signed.
    package let digest: Bytes32
    package let isReadable: Bool
    let epoch: Bytes32
    private let roster: Roster
    let sealed: Sealed?
    private let opened: Mutex<PageTable?>
    private let isSignatureChecked = Atomic(false)

    /// The whole of a file of format 1, which is checked already.
    init(whole table: PageTable, of manifest: Manifest, signer: Member, digest: Bytes32) {
        folder = .root
        self.signer = signer
        revision = manifest.revision
        self.digest = digest
        epoch = manifest.roster.head
        roster = manifest.roster
        sealed = nil
        isReadable = true
        opened = Mutex(table)
    }

    /// Checks what costs no cryptography. The rest waits until the section is used.
    init(_ sealed: Sealed, under roster: Roster) throws {
        self.roster = roster
        let record = sealed.record
        guard record.epoch == roster.epoch(of: record.folder) else { throw VaultError.damaged(.section) }
        guard let signer = roster.member(signingWith: record.signer), signer.access.writes(record.folder) else {
            throw VaultError.untrusted(.signerNotAWriter)
        }
        folder = record.folder
        self.signer = signer
        revision = record.revision
        digest = record.digest(inVault: sealed.file.id, locks: sealed.file.locks)
        epoch = record.epoch
        self.sealed = sealed
        isReadable = sealed.key != nil
        opened = Mutex(nil)
    }

    /// How a lineage names this copy.
    var id: Bytes { Bytes(digest.bytes.prefix(SectionRecord.idSize)) }

    func table() throws -> PageTable {
        if let table = opened.withLock({ $0 }) { return table }
        guard let sealed, let key = sealed.key else { throw VaultError.outsideGrants(folder.description) }
        let table = try open(sealed, with: key)
        opened.withLock { $0 = table }
        return table
    }

    package func checkSignature() throws {
        guard let record = sealed?.record, !isSignatureChecked.load(ordering: .relaxed) else { return }
        guard signer.key.verifies(record.signature, of: digest) else { throw VaultError.damaged(.section) }
        isSignatureChecked.store(true, ordering: .relaxed)
    }

    /// Checks every byte as far as someone can who does not read the section.
    package func checkBytes() throws {
        guard let sealed else {
            let table = try table()
            for row in table.rows where Hash.blake2b(try table.place.source.read(table.range(of: row))) != row.hash {
                throw VaultError.damaged(.page)
            }
            return
        }
        _ = try head(of: sealed)
        let pages = sealed.start + sealed.record.headSize..<sealed.start + sealed.record.size
        guard try sealed.file.source.hash(of: pages) == sealed.record.pagesHash else { throw VaultError.damaged(.page) }
    }

    /// The ids of earlier copies whose entries this one has seen, newest first.
    func lineage() throws -> [Bytes] { try sealed.map { try head(of: $0).lineage } ?? [] }

    /// Revisions count within one epoch, and epochs follow the roster.
    func isLater(than other: Section) -> Bool { isLater(thanRevision: other.revision, of: other.epoch) }

    func isLater(thanRevision earlier: Int, of earlierEpoch: Bytes32) -> Bool {
        epoch == earlierEpoch ? revision > earlier : roster.covers(pin: earlierEpoch)
    }

    /// Whether this is `other`, or its writer says that it has seen all of `other`.
    func descends(from other: Section) throws -> Bool { try digest == other.digest || lineage().contains(other.id) }

    private func head(of sealed: Sealed) throws -> (slots: Slots, lineage: [Bytes], table: Bytes) {
        try checkSignature()
        let record = sealed.record
        let head = try sealed.file.source.read(sealed.start..<sealed.start + record.headSize)
        guard Hash.blake2b(head) == record.headHash else { throw VaultError.damaged(.section) }
        return try ByteReader.reading(head, .section) { reader in
            let slots = try Slots(reader.copy(record.slotsSize), format: .sections)
            try reader.require(
                slots.locks.isEmpty && slots.boxes.count == roster.members.count { $0.access.reads(folder) })
            return (
                slots, try (0..<record.lineageCount).map { _ in try reader.copy(SectionRecord.idSize) },
                try reader.rest()
            )
        }
    }

    private func open(_ sealed: Sealed, with key: any MemberKey) throws -> PageTable {
        let record = sealed.record
        let head = try head(of: sealed)
        let context = SectionRecord.context(vault: sealed.file.id, epoch: epoch, folder: folder)
        guard let sectionKey = ManifestKey.opening(head.slots.boxes, with: key, commitment: record.commitment),
            sectionKey.commitment == record.commitment,
            let plaintext = sectionKey.cipher.openSecret(head.table, nonce: CipherKey.onlyNonce, context: context)
        else { throw VaultError.damaged(.section) }
        let rows = try plaintext.lend { bytes in
            var reader = ByteReader(bytes, .section)
            let rows = try PageTable.readRows(&reader)
            try reader.require(rows.last?.place.upperBound == record.pagesSize)
            try reader.padding()
            return rows
        }
        let place = PageTable.Place(
            source: sealed.file.source, start: sealed.start + record.headSize, folder: folder,
            children: roster.layout.children(of: sealed.index))
        return PageTable(rows: rows, in: plaintext, at: place)
    }
}
