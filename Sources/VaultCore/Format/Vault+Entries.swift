import VaultSystem
import VaultText

extension Vault {
    /// With fewer pages than this, a second thread costs more than it saves.
    private static let pagesWorthAThread = 8
    /// A walk holds this much of the file at a time, and one page more.
    private static let batchBytes = 1 << 20

    /// The entry, even if it is removed.
    package func entry(_ name: EntryName) throws -> Entry? {
        let bytes = Bytes(name.text.utf8)
        let page = try keptPage(bytes.withUnsafeBytes(manifest.pageIndex))
        return try bytes.withUnsafeBytes(page.entry)?.decoded()
    }

    /// Visits, in order, the entries whose names start with `prefix`, removed ones too.
    package func forEach(prefix: String = "", _ visit: (EncodedEntry) throws -> Void) throws {
        let start = Bytes(prefix.utf8)
        var rest = start.withUnsafeBytes(manifest.pageIndex)..<(start + [0xff]).withUnsafeBytes(manifest.pageIndex) + 1
        while let first = rest.first {
            let end = manifest.rows[first].place.lowerBound + Self.batchBytes
            let batch = rest.prefix { manifest.rows[$0].place.lowerBound < end }
            rest = rest.dropFirst(batch.count)
            for page in open(pages: batch) {
                for entry in try page.get().entries where entry.nameBytes.starts(with: start) { try visit(entry) }
            }
        }
    }

    /// The names of the entries that are not removed.
    package func names(prefix: String = "") throws -> [EntryName] {
        var names: [EntryName] = []
        try forEach(prefix: prefix) { entry in
            if entry.status != .removed { names.append(try entry.name()) }
        }
        return names
    }

    package func conflicts() throws -> [EntryName] {
        var names: [EntryName] = []
        for index in manifest.rows.indices where manifest.rows[index].conflictCount > 0 {
            for entry in try page(index).entries where entry.status == .conflict { names.append(try entry.name()) }
        }
        return names
    }

    private func open(pages indices: Range<Int>) -> [Result<Page, any Error>] {
        let open = { @Sendable index in Result { try self.page(index) } }
        guard indices.count >= Self.pagesWorthAThread else { return indices.map(open) }
        return Workers.map(Array(indices), width: 2, open)
    }
}
