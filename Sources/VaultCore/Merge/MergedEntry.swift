/// One name on which two copies differ, and what their merge makes of it.
struct MergedEntry {
    let name: EntryName
    let ours: Entry?
    let theirs: Entry?
    var merged: Entry?
    let crossesErasure: Bool
    /// Git has a base that the key does not open here, so history settled what may have been a revert.
    let mayHideRevert: Bool
    /// Their entry would not show all the places where its secrets have been readable.
    var theirsLacksMarks = false

    var isOurs: Bool { merged == ours }
    var isTheirs: Bool { merged.isAlike(theirs) && !theirsLacksMarks }

    /// For every name that the key opens in both copies, and on which they differ.
    static func all(ours: Vault, theirs: Vault, base: MergeBase?, believesOurs: Bool = true) throws -> [MergedEntry] {
        // Asking the base name by name would open a page for each.
        let changed = try base?.vault.map { try Difference($0, ours).pairs } ?? []
        let inBase = Dictionary(uniqueKeysWithValues: changed.map { ($0.name, $0.left) })
        return try Difference(ours, theirs).pairs.map { pair in
            let hasBase = base?.vault?.reads(pair.name.text) == true
            let repair = base?.only?[pair.name]
            let start: EntryMerge.Base = hasBase ? .git(repair ?? inBase[pair.name] ?? pair.left) : .unknown
            let theirs = base?.only != nil && repair == nil ? pair.left : pair.right
            let merge = EntryMerge(ours: pair.left, theirs: theirs, base: start, believesOurs: believesOurs)
            return MergedEntry(
                name: pair.name, ours: pair.left, theirs: pair.right,
                merged: base?.joinsBases == true ? merge.asJoinOfBases(over: start) : merge.entry,
                crossesErasure: merge.crossesErasure,
                mayHideRevert: base != nil && !hasBase && !pair.left.readsTheSame(as: pair.right)
                    && merge.entry?.status != .conflict)
        }
    }

    /// Whether `result` is this merge, or has gone on from it. A side that is merely left standing can contain the merge
    /// too, where the other has reverted something.
    func isMerged(in result: Entry?) -> Bool {
        result.isAlike(merged) || (result.contains(merged) && !result.isAlike(ours) && !result.isAlike(theirs))
    }
}
