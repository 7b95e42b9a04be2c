extension [MergedEntry] {
    /// Keeps what either side knows of where a secret has been readable. This changes no content, and decides nothing.
    /// An entry that `access` does not write stays as one side has it.
    func keepingMarks(ours: Roster, theirs: Roster, merged roster: Roster, by access: Access?) -> [MergedEntry] {
        guard let access, !isEmpty, roster.hasSections || roster.hasAnyRevocation else { return self }
        let exposure = Exposure(roster)
        // A value that leaves one name may arrive under another, as when a move is reverted.
        var departed: [Int: [Whereabouts]] = [:]
        for item in self {
            let kept = Set(item.merged?.versions.flatMap(\.valueHashes) ?? [])
            for (side, layout) in [(item.ours, ours.layout), (item.theirs, theirs.layout)] {
                for version in side?.versions ?? [] {
                    for hash in version.valueHashes where !kept.contains(hash) {
                        departed[hash, default: []] += exposure.marks(
                            for: version.rotation, leaving: item.name, in: layout)
                    }
                }
            }
        }
        return map { item in
            guard access.writes(item.name.text.utf8), let merged = item.merged else { return item }
            let marked = exposure.adding(departed, to: exposure.keepingMarks(of: [item.ours, item.theirs], in: merged))
            var item = item
            item.merged = marked
            item.theirsLacksMarks = item.theirs.map { exposure.keepingMarks(of: [marked], in: $0) != $0 } ?? false
            return item
        }
    }
}
