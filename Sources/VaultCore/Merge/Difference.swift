/// The entries in which two copies differ, among those that the key opens in both. Pages that both have are never opened.
struct Difference {
    struct Pair {
        let name: EntryName
        let left: Entry?
        let right: Entry?
    }

    private(set) var pairs: [Pair] = []

    /// Nil stands for a copy without entries.
    init(_ left: Vault?, _ right: Vault?) throws {
        var mine = try Self.entries(of: left, notIn: right)[...]
        var other = try Self.entries(of: right, notIn: left)[...]
        while !mine.isEmpty || !other.isEmpty {
            var first = mine.first
            var second = other.first
            if let a = first, let b = second, a.nameBytes != b.nameBytes {
                if a.precedes(b) { second = nil } else { first = nil }
            }
            if first != nil { mine.removeFirst() }
            if second != nil { other.removeFirst() }
            guard first?.bytes != second?.bytes, let name = try (first ?? second)?.name() else { continue }
            pairs.append(Pair(name: name, left: try first?.decoded(), right: try second?.decoded()))
        }
    }

    private static func entries(of vault: Vault?, notIn other: Vault?) throws -> [EncodedEntry] {
        guard let vault else { return [] }
        var entries: [EncodedEntry] = []
        for section in vault.sections where section.isReadable {
            // Only the same section can vouch for a page: a writer of another could list any hash.
            let twin = other?.section(of: section.folder)
            guard twin?.digest != section.digest else { continue }
            let shared = Set(
                twin?.isReadable == true && twin?.epoch == section.epoch ? try twin?.table().rows.map(\.hash) ?? [] : []
            )
            let table = try section.table()
            for (index, row) in table.rows.enumerated() where !shared.contains(row.hash) {
                entries += try table.page(index).entries.filter {
                    other?.section(holding: $0.nameBytes).isReadable ?? true
                }
            }
        }
        return vault.sections.count > 1 ? EncodedEntry.sorted(entries) : entries
    }
}

extension Vault {
    /// The entries that differ in `other`, in any way.
    package func names(differingIn other: Vault) throws -> [EntryName] { try Difference(self, other).pairs.map(\.name) }
}
