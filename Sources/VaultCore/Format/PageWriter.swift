import VaultCrypto
import VaultText

/// Lays out the pages of one section, in order, and the table that lists them.
struct PageWriter {
    private struct Row {
        let firstName: Bytes
        let counts: (live: Int, conflicts: Int)
        let size: Int
        /// A copied page's key stays in its table until it is written: each one held would take locked memory.
        let key: () -> CipherKey
        let hash: Bytes32
    }

    private let pageSize: PageSize
    private var rows: [Row] = []
    private(set) var pages = ByteSource()
    private var waiting: [EncodedEntry] = []
    private var waitingSize = 0

    /// `expectedSize` is roughly that of all the section's pages.
    init(expectedSize: Int = 0) { pageSize = PageSize(forVaultOf: expectedSize) }

    /// Whether the entries added since the last page would make a page so small that it should join this neighbour.
    private func shouldJoinWaiting(with neighbour: PageRow) -> Bool {
        !waiting.isEmpty && waitingSize < pageSize.limit / 4 && pageSize.isWithinLimit(neighbour)
    }

    mutating func add(_ entry: EncodedEntry) {
        let isLarge = entry.bytes.count > pageSize.limit
        if isLarge || waitingSize > 64 * pageSize.fresh { sealWaiting() }
        waiting.append(entry)
        waitingSize += entry.bytes.count
        if isLarge { sealWaiting() }
    }

    mutating func copy(page index: Int, of table: PageTable) {
        sealWaiting()
        let row = table.rows[index]
        rows.append(
            Row(
                firstName: table.firstName(of: row), counts: (row.liveCount, row.conflictCount), size: row.place.count,
                key: { table.key(of: row) }, hash: row.hash))
        pages.append(table.place.source, range: table.range(of: row))
    }

    /// Adds the pages of `table` with `edits` made, which are in order. Those that no edit falls in are copied.
    mutating func add(_ table: PageTable, with edits: ArraySlice<EncodedEntry>) throws {
        var pending = edits
        for (index, row) in table.rows.enumerated() {
            let count = firstIndex(below: pending.count) {
                pending[pending.startIndex + $0].withName(table.pageIndex) > index
            }
            // A tiny page is rewritten with the next one. Otherwise one that a large entry split off would outlast it.
            let joinsNext = PageSize.isSmallestSize(row) && pending.first?.withName(table.pageIndex) == index + 1
            if count == 0, !joinsNext, !shouldJoinWaiting(with: row) {
                copy(page: index, of: table)
                continue
            }
            var own = pending.prefix(count)
            pending = pending.dropFirst(count)
            for entry in try table.page(index).entries { add(entry, unlessReplacedBy: &own) }
            for edit in own { add(edit) }
        }
    }

    /// Adds the edits that come before `entry`, and then `entry` or its edit.
    mutating func add(_ entry: EncodedEntry, unlessReplacedBy edits: inout ArraySlice<EncodedEntry>) {
        var isReplaced = false
        while let edit = edits.first, !entry.precedes(edit) {
            isReplaced = edit.nameBytes == entry.nameBytes
            add(edits.removeFirst())
        }
        if !isReplaced { add(entry) }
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

    /// Seals what is waiting, and returns the table's size. Nothing may be added afterwards.
    mutating func finish() throws -> Int {
        sealWaiting()
        // An empty section has one empty page, so that it looks like a small one.
        if rows.isEmpty { seal([]) }
        try Limit.entries.check(rows.reduce(0) { $0 + $1.counts.live })
        return rows.reduce(4) { $0 + 14 + $1.firstName.count + CipherKey.size + Bytes32.size }
    }

    /// The table holds the pages' keys, so it is written straight into locked memory.
    func writeTable(to buffer: UnsafeMutableRawBufferPointer) {
        var rest = buffer
        let write = { (bytes: UnsafeRawBufferPointer) in
            rest.copyMemory(from: bytes)
            rest = UnsafeMutableRawBufferPointer(rebasing: rest[bytes.count...])
        }
        var fields = Bytes()
        fields.append(u32: rows.count)
        for row in rows {
            fields.append(u16: row.firstName.count)
            fields += row.firstName
            fields.append(u32: row.counts.live)
            fields.append(u32: row.counts.conflicts)
            fields.append(u32: row.size)
            fields.withUnsafeBytes(write)
            row.key().secret.lend(write)
            fields.removeAll(keepingCapacity: true)
            fields += row.hash.bytes
        }
        fields.withUnsafeBytes(write)
    }
}
