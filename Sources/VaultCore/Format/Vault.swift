import VaultCrypto
import VaultText

/// One revision of a vault, opened with a member's key. Its roster is valid and a writer in it signed the file;
/// whether it is the *right* vault is for `Trust` to say. Sections and pages are read when they are asked for.
package final class Vault: Sendable {
    package let file: SealedFile
    /// Names this exact file: it is what the writer signed.
    package let digest: Bytes32
    package let signer: Member
    package let roster: Roster
    package let revision: Int
    package let time: Timestamp
    /// In the order of the roster's layout, those that the key does not open included.
    package let sections: [Section]

    /// Roster records at or below any of `verified` are hashed, and their signatures are not checked again.
    package init(_ file: SealedFile, key: any MemberKey, verified: [Bytes32] = []) throws {
        self.file = file
        guard let manifestKey = file.manifestKey(for: key) else { throw VaultError.locked(.notAMember) }
        guard manifestKey.commitment == file.commitment else { throw VaultError.damaged(.slots) }
        guard
            let plaintext = manifestKey.cipher.openSecret(
                try file.source.read(file.manifest), nonce: CipherKey.onlyNonce)
        else { throw VaultError.damaged(.manifest) }
        let manifest = try plaintext.lend { try Manifest($0, of: file) }
        let roster = manifest.roster
        guard roster.id == file.id else { throw VaultError.damaged(.roster) }
        try roster.checkSignatures(above: verified)
        guard file.slots.boxes.count == roster.members.count, let member = roster.member(key.publicKey),
            file.locks.map(\.parameters.salt) == roster.members.compactMap(\.salt)
        else { throw VaultError.damaged(.slots) }
        guard let signer = roster.member(signingWith: manifest.signer), signer.role >= .writer else {
            throw VaultError.untrusted(.signerNotAWriter)
        }
        digest = Manifest.digest(format: file.format, checksum: file.checksum, hash: manifest.hash)
        guard signer.key.verifies(manifest.signature, of: digest) else { throw VaultError.damaged(.signature) }
        self.signer = signer
        self.roster = roster
        revision = manifest.revision
        time = manifest.time
        var start = file.manifest.upperBound
        switch manifest.contents {
        case .pages(let rows):
            let table = PageTable(rows: rows, in: plaintext, at: PageTable.Place(source: file.source, start: start))
            sections = [Section(whole: table, of: manifest, signer: signer, digest: digest)]
        case .sections(let records):
            sections = try records.enumerated().map { index, record in
                defer { start += record.size }
                let opener = member.access.reads(record.folder) ? key : nil
                return try Section(
                    .init(record: record, file: file, start: start, index: index, key: opener), under: roster)
            }
        }
    }

    package var id: Bytes32 { file.id }
    package var recipients: Recipients { Recipients(roster: roster, locks: file.locks) }

    /// This and the other counts are of the sections that the key opens.
    package var pageCount: Int { get throws { try rows.count } }
    /// Entries that are not removed, those in conflict included.
    package var entryCount: Int { get throws { try rows.reduce(0) { $0 + $1.liveCount } } }
    package var conflictCount: Int { get throws { try rows.reduce(0) { $0 + $1.conflictCount } } }

    private var rows: [PageRow] { get throws { try sections.filter(\.isReadable).flatMap { try $0.table().rows } } }

    /// The section that a name belongs to, or all names that start with a folder.
    func section(holding name: some Collection<UInt8>) -> Section { sections[roster.layout.index(holding: name)] }

    func section(of folder: Folder) -> Section? {
        let section = section(holding: folder.bytes)
        return section.folder == folder ? section : nil
    }

    /// Someone who signed the file or a part of it, and may not write that under `later`.
    package func signer(revokedUnder later: Roster) -> Member? {
        guard later.allows(signer.key, as: .writer) else { return signer }
        return sections.first { later.member($0.signer.key)?.access.writes($0.folder) != true }?.signer
    }

    /// Checks all that is signed against its hash, without decrypting a page.
    package func checkBytes() throws { for section in sections { try section.checkBytes() } }
}
