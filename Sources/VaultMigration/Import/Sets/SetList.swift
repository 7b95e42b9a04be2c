import VaultCore

/// A program's own list of R2 sets, named and numbered as an imported one is.
package enum SetList {
    /// A set that comes with a name keeps it, unless an earlier set has it too. The result is in no order.
    package static func entries(
        for sets: [(name: String?, content: Content)], prefix: String
    ) throws(ImportError) -> [NamedContent] {
        do {
            var batch = try batch(of: sets)
            return try batch.finish(prefix: prefix, loneName: nil)
        } catch {
            throw ImportError(from: error)
        }
    }

    private static func batch(of sets: [(name: String?, content: Content)]) throws -> Batch {
        var batch = Batch()
        var taken = Set<String>()
        var unnamed: [Int] = []
        for (position, var set) in sets.enumerated() {
            guard let name = set.name, taken.insert(name).inserted else {
                unnamed.append(position)
                continue
            }
            set.content.metadata.position = UInt32(clamping: position)
            try batch.add(set.content, named: name, line: position + 1)
        }
        for position in unnamed {
            try batch.addUnnamedSet(sets[position].content, position: position, line: position + 1)
        }
        return batch
    }
}
