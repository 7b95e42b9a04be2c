import VaultCrypto
import VaultText

/// Lays out one new revision: pages first, in order, then the manifest that signs them.
struct VaultWriter {
    private struct Row {
        let firstName: Bytes
        let counts: (live: Int, conflicts: Int)
        let size: Int
        /// A copied page's key stays in its manifest until it is written: each one held would take locked memory.
        let key: () -> CipherKey
        let hash: Bytes32
    }

    private let pageSize: PageSize
    private var rows: [Row] = []
    private var pages = ByteSource()
    private var waiting: [EncodedEntry] = []
    private var waitingSize = 0

    /// `expectedSize` is roughly that of all the file's pages.
    init(expectedSize: Int = 0) { pageSize = PageSize(forVaultOf: expectedSize) }

    /// Whether the entries added since the last page would make a page so small that it should join this neighbour.
    func wantsToAbsorb(_ neighbour: PageRow) -> Bool {
        !waiting.isEmpty && waitingSize < pageSize.limit / 4 && pageSize.isWithinLimit(neighbour)
    }

    mutating func add(_ entry: EncodedEntry) {
        let isLarge = entry.bytes.count > pageSize.limit
        if isLarge || waitingSize > 64 * pageSize.fresh { sealWaiting() }
        waiting.append(entry)
        waitingSize += entry.bytes.count
        if isLarge { sealWaiting() }
    }

    mutating func copy(page index: Int, of vault: Vault) {
        sealWaiting()
        let row = vault.manifest.rows[index]
        rows.append(
            Row(
                firstName: vault.manifest.firstName(of: row), counts: (row.liveCount, row.conflictCount),
                size: row.place.count, key: { vault.manifest.key(of: row) }, hash: row.hash))
        pages.append(vault.file.source, range: vault.range(of: row))
    }

    /// Cuts the waiting entries into pages of about equal size, so that a split leaves room on both sides.
    private mutating func sealWaiting() {
        let capacity = waitingSize <= pageSize.limit ? pageSize.limit : pageSize.fresh
        var start = 0
        while start < waiting.count {
            let target = waitingSize / ((waitingSize + capacity - 1) / capacity)
            var end = start + 1
            var size = waiting[start].bytes.count
            while end < waiting.count, size < target, size + waiting[end].bytes.count <= capacity {
                size += waiting[end].bytes.count
                end += 1
            }
            seal(waiting[start..<end])
            start = end
            waitingSize -= size
        }
        waiting = []
    }

    private mutating func seal(_ entries: ArraySlice<EncodedEntry>) {
        let key = CipherKey.random()
        let box = key.seal(Page.plaintext(of: entries), nonce: CipherKey.onlyNonce)
        rows.append(
            Row(
                firstName: Bytes(entries.first?.nameBytes ?? []), counts: Page.counts(of: entries), size: box.count,
                key: { key }, hash: Hash.blake2b(box)))
        pages.append(ByteSource(box))
    }

    mutating func finish(recipients: Recipients, revision: Int, time: Timestamp, signer: any MemberKey) throws
        -> ByteSource
    {
        sealWaiting()
        // An empty vault has one empty page, so that it looks like a small one.
        if rows.isEmpty { seal([]) }
        try Limit.entries.check(rows.reduce(0) { $0 + $1.counts.live })
        let (body, keyOffsets) = bodyWithoutKeys(
            roster: recipients.roster, revision: revision, time: time, signer: signer)
        let size = Padding.size(for: body.count + PublicKey.signatureSize)
        guard size + CipherKey.tagSize <= SealedFile.largestManifest else { throw VaultError.pastLimit(.entries) }
        let key = ManifestKey.random()
        guard let boxes = key.sealed(to: recipients.roster.members.map(\.key)) else {
            throw VaultError.invalid(.publicKey(.unusable))
        }
        let header = SealedFile.header(
            id: recipients.roster.id, boxes: boxes, locks: recipients.locks, manifestSize: size + CipherKey.tagSize,
            pagesSize: pages.size, commitment: key.commitment)
        let manifest = SecretBytes(count: size) { buffer in
            buffer.initializeMemory(as: UInt8.self, repeating: 0)
            buffer.copyBytes(from: body)
            for (row, offset) in zip(rows, keyOffsets) {
                row.key().secret.lend {
                    UnsafeMutableRawBufferPointer(rebasing: buffer[offset...]).copyMemory(from: $0)
                }
            }
            let hash = Hash.blake2b(UnsafeRawBufferPointer(rebasing: buffer[..<body.count]))
            let signature = signer.sign(Manifest.digest(checksum: header.checksum, hash: hash))
            UnsafeMutableRawBufferPointer(rebasing: buffer[body.count...]).copyBytes(from: signature)
        }
        var file = ByteSource(header.bytes + manifest.lend { key.cipher.seal($0, nonce: CipherKey.onlyNonce) })
        file.append(pages)
        return file
    }

    /// The signed part of the manifest, with gaps where the page keys go once it lies in locked memory.
    private func bodyWithoutKeys(roster: Roster, revision: Int, time: Timestamp, signer: any MemberKey) -> (
        Bytes, [Int]
    ) {
        var body = Bytes()
        var keyOffsets = [Int]()
        body.append(u32: roster.encoded.count)
        body += roster.encoded
        body.append(u64: revision)
        body.append(time: time)
        body += signer.publicKey.signing.bytes
        body.append(u32: rows.count)
        for row in rows {
            body.append(u16: row.firstName.count)
            body += row.firstName
            body.append(u32: row.counts.live)
            body.append(u32: row.counts.conflicts)
            body.append(u32: row.size)
            keyOffsets.append(body.count)
            body += repeatElement(0, count: CipherKey.size)
            body += row.hash.bytes
        }
        return (body, keyOffsets)
    }
}
