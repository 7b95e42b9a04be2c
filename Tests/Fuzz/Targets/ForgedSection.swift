import VaultCrypto
import VaultText

@testable import VaultCore

/// A section whose every part comes from the input, with its hashes, seals and signature mended.
struct ForgedSection {
    /// Parts the input: the section and its signer, then changes to the record; more slots; the lineage; changes to the
    /// table; and each entry. Changes are bytes to XOR with what an honest writer would put there.
    static let mark: UInt8 = 0xf5

    let sealed: VaultWriter.SealedSection
    private let signer: KeyPair

    init(_ input: Bytes, in vault: Vault) throws {
        let parts = input.parts(between: Self.mark)
        guard parts.count >= 4, parts[0].count >= 2 else { throw VaultError.notAVault }
        let section = vault.sections[Int(parts[0][0]) % vault.sections.count]
        signer = Forgery.keys[Int(parts[0][1]) % 3]
        let key = ManifestKey.random()
        let readers = vault.roster.members.filter { $0.access.reads(section.folder) }.map(\.key)
        let boxes = BoxSealer(for: readers).map { key.sealed(by: $0, to: Array(readers.indices)) } ?? []
        let slots = parts[1] + Slots(boxes: boxes).encoded
        let page = Forgery.SealedPage(entries: parts.dropFirst(4).map(Forgery.withMendedSize))
        let table = key.cipher.seal(
            Self.changed(Forgery.padded([0, 0, 0, 1] + page.row), by: parts[3]), nonce: CipherKey.onlyNonce,
            context: SectionRecord.context(vault: vault.id, epoch: section.epoch, folder: section.folder))
        let head = slots + parts[2] + table
        let honest = SectionRecord(
            folder: section.folder, epoch: section.epoch, revision: 2, time: Forgery.time,
            signer: signer.publicKey.signing, slotsSize: slots.count,
            lineageCount: parts[2].count / SectionRecord.idSize,
            tableSize: table.count, pagesSize: page.box.count, commitment: key.commitment, headHash: Hash.blake2b(head),
            pagesHash: Hash.blake2b(page.box), signature: Bytes(repeating: 0, count: PublicKey.signatureSize))
        var record = try ByteReader.reading(Self.changed(honest.encoded, by: parts[0].dropFirst(2)), .manifest) {
            try SectionRecord(from: &$0, of: section.folder)
        }
        record.signature = signer.sign(record.digest(inVault: vault.id, locks: []))
        sealed = VaultWriter.SealedSection(record: record, bytes: ByteSource(head + page.box))
    }

    /// `vault` with this in place of its own section.
    func file(in vault: Vault) throws -> ByteSource {
        let sections = vault.sections.compactMap { $0.folder == sealed.record.folder ? sealed : .init(carrying: $0) }
        return try VaultWriter(to: vault.recipients, time: Forgery.time, signer: signer).file(of: sections, revision: 9)
    }

    private static func changed(_ bytes: Bytes, by changes: some Collection<UInt8>) -> Bytes {
        zip(bytes, changes).map(^) + bytes.dropFirst(changes.count)
    }
}
