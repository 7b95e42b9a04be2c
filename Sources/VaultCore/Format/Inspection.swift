/// A run of entries that could not be read. Only the page table says where it lies.
package struct LostRange: Equatable, Sendable {
    package let first: String
    /// The first name after the run, if there is one.
    package let before: String?
    package let count: Int
}

extension Vault {
    /// Decodes every entry. `intact` gets those of each sound page; damaged pages are returned.
    package func inspect(
        progress: (_ done: Int, _ total: Int) -> Void = { _, _ in },
        intact: (Entry) throws -> Void = { _ in }
    ) throws -> [LostRange] {
        var lost: [LostRange] = []
        let rows = manifest.rows
        for index in rows.indices {
            progress(index, rows.count)
            var entries: [Entry] = []
            do {
                for encoded in try page(index).entries { entries.append(try encoded.decoded()) }
            } catch {
                let name = { (row: PageRow) in String(decoding: self.manifest.firstName(of: row), as: UTF8.self) }
                lost.append(
                    LostRange(
                        first: name(rows[index]), before: rows.dropFirst(index + 1).first.map(name),
                        count: rows[index].liveCount))
                continue
            }
            for entry in entries { try intact(entry) }
        }
        return lost
    }
}
