/// Entries that could not be read.
package enum LostRange: Equatable, Sendable {
    /// One page. Only the page table says where it lies: from `first` up to the name `before`, if there is one.
    case page(first: String, before: String?, count: Int)
    /// A section whose table is damaged, or which the key does not open and whose bytes do not match its signature.
    case section(Folder)
}

extension Vault {
    /// Decodes every entry that the key opens, and checks the other sections against their signatures. `intact` gets the
    /// entries of each sound page; what is damaged is returned.
    package func inspect(
        progress: (_ done: Int, _ total: Int) -> Void = { _, _ in }, intact: (Entry) throws -> Void = { _ in }
    ) throws -> [LostRange] {
        var lost: [LostRange] = []
        let tables = sections.map { try? $0.table() }
        let total = tables.reduce(0) { $0 + ($1?.rows.count ?? 0) }
        var done = 0
        for (section, table) in zip(sections, tables) {
            let earlierLosses = lost.count
            for index in table?.rows.indices ?? 0..<0 {
                progress(done, total)
                done += 1
                guard let table else { break }
                guard let entries = try? table.page(index).entries.map({ try $0.decoded() }) else {
                    lost.append(table.loss(ofPage: index))
                    continue
                }
                for entry in entries { try intact(entry) }
            }
            guard section.sealed != nil, lost.count == earlierLosses else { continue }
            if (section.isReadable && table == nil) || (try? section.checkBytes()) == nil {
                lost.append(.section(section.folder))
            }
        }
        return lost
    }
}

extension PageTable {
    fileprivate func loss(ofPage index: Int) -> LostRange {
        let name = { (row: PageRow) in String(decoding: self.firstName(of: row), as: UTF8.self) }
        return .page(
            first: name(rows[index]), before: rows.dropFirst(index + 1).first.map(name), count: rows[index].liveCount)
    }
}
