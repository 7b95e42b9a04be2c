import Synchronization
import VaultCrypto
import VaultSystem
import VaultText

/// One row of the page table. The name and the key stay in the table's locked buffer.
struct PageRow: Sendable {
    let firstName: Range<Int>
    let liveCount: Int
    let conflictCount: Int
    /// Where the page lies, counted from the first page.
    let place: Range<Int>
    let keyOffset: Int
    let hash: Bytes32
}

/// The pages of one section, in the order of their names. They are read when they are asked for.
final class PageTable: Sendable {
    /// Where the pages lie, and which names they may hold.
    struct Place {
        let source: ByteSource
        let start: Int
        var folder = Folder.root
        /// The folders inside it that have sections of their own.
        var children: [Folder] = []
    }

    /// A page that stays open, because an entry was looked up in it.
    private final class KeptPage: Sendable {
        let page: Page
        let names: NameIndex

        init(_ page: Page) { (self.page, names) = (page, NameIndex(of: page.entries)) }
    }

    private enum ReadAhead {
        static let leastOpenPages = 32
        static let groupSize = 128
        static let largestPage = 64 << 10
    }

    /// With fewer pages than this, a second thread costs more than it saves.
    private static let pagesWorthAThread = 8
    /// A walk holds this much of the file at a time, and one page more.
    private static let batchBytes = 1 << 20

    let rows: [PageRow]
    let place: Place
    private let plaintext: SecretBytes
    private let openPages = Mutex<(pages: [KeptPage?], count: Int)>(([], 0))

    /// `rows` were read from `plaintext`.
    init(rows: [PageRow], in plaintext: SecretBytes, at place: Place) {
        self.rows = rows
        self.plaintext = plaintext
        self.place = place
    }

    var pagesSize: Int { rows.last?.place.upperBound ?? 0 }

    static func readRows(_ reader: inout ByteReader) throws -> [PageRow] {
        let count = try reader.u32()
        var rows: [PageRow] = []
        rows.reserveCapacity(min(count, 1 << 14))
        var previous = UnsafeRawBufferPointer(start: nil, count: 0)
        var end = 0
        for _ in 0..<count {
            let name = try reader.take(reader.u16())
            let firstName = reader.offset - name.count..<reader.offset
            try reader.require(previous.precedes(name) || count == 1)
            let live = try reader.u32()
            let conflicts = try reader.u32()
            let size = try reader.u32()
            let keyOffset = reader.offset
            _ = try reader.take(CipherKey.size)
            rows.append(
                PageRow(
                    firstName: firstName, liveCount: live, conflictCount: conflicts, place: end..<end + size,
                    keyOffset: keyOffset, hash: try reader.bytes32()))
            previous = name
            end = end + size
        }
        return rows
    }

    func key(of row: PageRow) -> CipherKey {
        CipherKey(plaintext.slice(row.keyOffset..<row.keyOffset + CipherKey.size))
    }

    func firstName(of row: PageRow) -> Bytes { plaintext.lend { Bytes($0[row.firstName]) } }

    /// The page that holds `name` if any does, and that would receive it.
    func pageIndex(for name: UnsafeRawBufferPointer) -> Int {
        plaintext.lend { bytes in
            max(0, firstIndex(below: rows.count) { name.precedes(bytes.part(rows[$0].firstName)) } - 1)
        }
    }

    func range(of row: PageRow) -> Range<Int> {
        place.start + row.place.lowerBound..<place.start + row.place.upperBound
    }

    func entry(_ name: EntryName) throws -> Entry? {
        var text = name.text
        return try text.withUTF8 { bytes in
            let wanted = UnsafeRawBufferPointer(bytes)
            let kept = try keptPage(pageIndex(for: wanted))
            return try kept.names.place(of: wanted).map { try kept.page.entries[$0].decoded(as: name) }
        }
    }

    /// Visits, in order, the entries whose names start with `prefix`.
    func forEach(prefix: Bytes, _ visit: (EncodedEntry) throws -> Void) throws {
        var rest = prefix.withUnsafeBytes(pageIndex)..<(prefix + [0xff]).withUnsafeBytes(pageIndex) + 1
        while let first = rest.first {
            let end = rows[first].place.lowerBound + Self.batchBytes
            let batch = rest.prefix { rows[$0].place.lowerBound < end }
            rest = rest.dropFirst(batch.count)
            for page in open(pages: Array(batch)) {
                for entry in try page.get().entries where entry.nameBytes.starts(with: prefix) { try visit(entry) }
            }
        }
    }

    func page(_ index: Int) throws -> Page {
        if let open = openPage(index) { return open.page }
        let row = rows[index]
        let box = try place.source.read(range(of: row))
        // Every reader knows the page's key and could seal another page. Only the signed hash shows that a writer made
        // this one.
        guard Hash.blake2b(box) == row.hash, let plaintext = key(of: row).open(box, nonce: CipherKey.onlyNonce) else {
            throw VaultError.damaged(.page)
        }
        let page = try Page(plaintext)
        guard firstName(of: row).elementsEqual(page.entries.first?.nameBytes ?? []),
            Page.counts(of: page.entries[...]) == (row.liveCount, row.conflictCount),
            page.entries.last.map({ $0.withName(pageIndex) == index }) != false, holdsOnlyOwnNames(page.entries)
        else { throw VaultError.damaged(.page) }
        return page
    }

    /// A writer of one folder must not be believed about a name in another.
    private func holdsOnlyOwnNames(_ entries: [EncodedEntry]) -> Bool {
        guard let first = entries.first, let last = entries.last else { return true }
        return place.folder.covers(first.nameBytes) && place.folder.covers(last.nameBytes)
            && !place.children.contains { child in
                let index = firstIndex(below: entries.count) {
                    !entries[$0].nameBytes.lexicographicallyPrecedes(child.bytes)
                }
                return index < entries.count && child.covers(entries[index].nameBytes)
            }
    }

    private func openPage(_ index: Int) -> KeptPage? { openPages.withLock { $0.count == 0 ? nil : $0.pages[index] } }

    @discardableResult
    private func keep(_ page: Page, at index: Int) -> KeptPage {
        let kept = KeptPage(page)
        openPages.withLock { open in
            if open.count == 0 { open.pages = Array(repeating: nil, count: rows.count) }
            open.pages[index] = kept
            open.count += 1
        }
        return kept
    }

    private func keptPage(_ index: Int) throws -> KeptPage {
        if let open = openPage(index) { return open }
        let page = keep(try page(index), at: index)
        readAhead(around: index)
        return page
    }

    /// Whoever has looked into a quarter of many pages is likely to want the rest, which two threads open sooner. A page
    /// that is damaged, or large from one entry, is left for the read that asks for it.
    private func readAhead(around index: Int) {
        guard openPages.withLock({ $0.count }) >= max(rows.count / 4, ReadAhead.leastOpenPages) else { return }
        let group = rows.indices.dropFirst(index - index % ReadAhead.groupSize).prefix(ReadAhead.groupSize)
        let ahead = group.filter { rows[$0].place.count <= ReadAhead.largestPage && openPage($0) == nil }
        for case (let index, .success(let page)) in zip(ahead, open(pages: ahead)) { keep(page, at: index) }
    }

    private func open(pages indices: [Int]) -> [Result<Page, any Error>] {
        let open = { @Sendable index in Result { try self.page(index) } }
        guard indices.count >= Self.pagesWorthAThread else { return indices.map(open) }
        return Workers.map(indices, width: 2, open)
    }
}
