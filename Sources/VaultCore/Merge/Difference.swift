/// The entries in which two copies differ. Pages that both have are never opened.
struct Difference {
    struct Pair {
        let name: EntryName
        let left: Entry?
        let right: Entry?
        let leftContainsRight: Bool
        let rightContainsLeft: Bool

        init(name: EntryName, left: Entry?, right: Entry?) {
            self.name = name
            self.left = left
            self.right = right
            leftContainsRight = right.map { left?.contains($0) ?? false } ?? true
            rightContainsLeft = left.map { right?.contains($0) ?? false } ?? true
        }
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
        let shared = Set(other?.manifest.rows.map(\.hash) ?? [])
        var entries: [EncodedEntry] = []
        for (index, row) in vault.manifest.rows.enumerated() where !shared.contains(row.hash) {
            entries += try vault.page(index).entries
        }
        return entries
    }
}

extension Vault {
    /// The entries that differ in `other`, in any way.
    package func names(differingIn other: Vault) throws -> [EntryName] { try Difference(self, other).pairs.map(\.name) }
}
