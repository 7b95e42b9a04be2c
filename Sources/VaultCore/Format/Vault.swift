import Synchronization
import VaultCrypto
import VaultText

/// One revision of a vault, opened with a member's key. Its roster is valid and a writer in it signed the file;
/// whether it is the *right* vault is for `Trust` to say. Pages are read when they are asked for.
package final class Vault: Sendable {
    package let file: SealedFile
    /// Names this exact file: it is what the writer signed.
    package let digest: Bytes32
    package let signer: Member
    let manifest: Manifest
    private let openPages: Mutex<[Page?]>

    /// Roster records at or below any of `verified` are hashed, and their signatures are not checked again.
    package init(_ file: SealedFile, key: any MemberKey, verified: [Bytes32] = []) throws {
        self.file = file
        guard let manifestKey = ManifestKey.opening(file.boxes, with: key) else { throw VaultError.locked(.notAMember) }
        guard manifestKey.commitment == file.commitment else { throw VaultError.damaged(.slots) }
        guard
            let plaintext = manifestKey.cipher.openSecret(
                try file.source.read(file.manifest), nonce: CipherKey.onlyNonce)
        else { throw VaultError.damaged(.manifest) }
        let manifest = try Manifest(plaintext, pagesSize: file.pagesSize)
        let roster = manifest.roster
        guard roster.id == file.id else { throw VaultError.damaged(.roster) }
        try roster.checkSignatures(above: verified)
        guard file.boxes.count == roster.members.count, roster.member(key.publicKey) != nil,
            file.locks.map(\.parameters.salt) == roster.members.compactMap(\.salt)
        else { throw VaultError.damaged(.slots) }
        guard let signer = roster.member(signingWith: manifest.signer), signer.role >= .writer else {
            throw VaultError.untrusted(.signerNotAWriter)
        }
        digest = Manifest.digest(checksum: file.checksum, hash: manifest.hash)
        guard signer.key.verifies(manifest.signature, of: digest) else { throw VaultError.damaged(.signature) }
        self.manifest = manifest
        self.signer = signer
        openPages = Mutex([])
    }

    package var id: Bytes32 { file.id }
    package var roster: Roster { manifest.roster }
    package var recipients: Recipients { Recipients(roster: roster, locks: file.locks) }
    package var revision: Int { manifest.revision }
    package var time: Timestamp { manifest.time }
    package var pageCount: Int { manifest.rows.count }
    /// Entries that are not removed, those in conflict included.
    package var entryCount: Int { manifest.rows.reduce(0) { $0 + $1.liveCount } }
    package var conflictCount: Int { manifest.rows.reduce(0) { $0 + $1.conflictCount } }

    /// The page, which stays open for the next call.
    func keptPage(_ index: Int) throws -> Page {
        if let page = openPages.withLock({ $0.isEmpty ? nil : $0[index] }) { return page }
        let page = try page(index)
        openPages.withLock { pages in
            if pages.isEmpty { pages = Array(repeating: nil, count: pageCount) }
            pages[index] = page
        }
        return page
    }

    func range(of row: PageRow) -> Range<Int> {
        file.manifest.upperBound + row.place.lowerBound..<file.manifest.upperBound + row.place.upperBound
    }

    func page(_ index: Int) throws -> Page {
        if let open = openPages.withLock({ $0.isEmpty ? nil : $0[index] }) { return open }
        let row = manifest.rows[index]
        let box = try file.source.read(range(of: row))
        // Every member knows the page's key, so only the signed hash shows that a writer made it.
        guard Hash.blake2b(box) == row.hash, let plaintext = manifest.key(of: row).open(box, nonce: CipherKey.onlyNonce)
        else { throw VaultError.damaged(.page) }
        let page = try Page(plaintext)
        guard manifest.firstName(of: row).elementsEqual(page.entries.first?.nameBytes ?? []),
            Page.counts(of: page.entries[...]) == (row.liveCount, row.conflictCount),
            page.entries.last.map({ $0.withName(manifest.pageIndex) == index }) != false
        else { throw VaultError.damaged(.page) }
        return page
    }
}
