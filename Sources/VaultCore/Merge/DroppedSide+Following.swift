/// To a later merge whose base has the dropped changes, their loss looks like a revert. It files them under history, where
/// they would pass for replaced, so they are set up to be made again.
extension DroppedSide {
    /// Follows the loss through a merge commit of `loser`, which lacks these changes, with `holder`, which has them. Returns
    /// the names of those that `start`, its base, has and `loser` lacks. `isOnlyBase` is false where git made a base out of
    /// several, so that nobody can tell which conflicts that merge showed.
    package mutating func follow(from loser: Vault, into holder: Vault, since start: Vault, isOnlyBase: Bool) throws
        -> Set<EntryName>
    {
        let undone = try SideChanges(of: loser, since: start)
        let losses = undone.pairs.compactMap { pair in change(in: pair.left, unknownTo: pair.right).map { (pair, $0) } }
        guard !losses.isEmpty else { return [] }
        var later = MergeBase(start, for: .merge)
        later.only = Set(losses.map(\.0.name))
        // Whoever settled a conflict saw its sides, though not a value that gave way to them.
        let unseen = Set(
            try MergedEntries(ours: holder, theirs: loser, base: later).items.filter { item in
                guard let merged = item.merged, merged.status == .conflict else { return item.changesState }
                return item.ours?.state.allSatisfy(merged.state.contains) == false
            }.map(\.name))
        let trail = MoveTrail(try SideChanges(of: holder, since: start).entries)
        for (pair, change) in losses {
            guard let head = pair.left?.versions.last, let undo = undone.entries[pair.name],
                !isOnlyBase || unseen.contains(trail.whereabouts(of: head.id, in: pair.name).name)
            else { continue }
            redo(change, on: undo)
        }
        return later.only ?? []
    }

    /// Follows the loss through a commit with one parent, such as a squash. Its base is unknown, but the id of a revert
    /// shows what it was made from. The left side of `difference` is the commit, and the right its parent.
    package mutating func follow(through difference: Difference) {
        let pairs = difference.pairs
        let arrivals = pairs.lefts
        let trail = MoveTrail(arrivals)
        for pair in pairs {
            guard let change = change(in: pair.left, unknownTo: pair.right) else { continue }
            let new = Set(pair.left?.knownIDs ?? []).subtracting(pair.right?.knownIDs ?? [])
            // The squashed branch may have gone on before it met the dropped change, so any version can be what it kept.
            let kept = (pair.left?.knownIDs.map { [$0] } ?? []) + [[]]
            let recent = Set(pair.left?.versions.flatMap { $0.parents + [$0.id] } ?? [])
            let undone = new.filter { changes[$0] != nil || recent.contains($0) }.sorted()
            let undos = kept.lazy.flatMap { kept in undone.map { VersionID("undo", from: [$0] + kept) } }
            guard let undo = undos.first(where: new.contains),
                let buried = arrivals[trail.whereabouts(of: undo, in: pair.name).name]
            else { continue }
            redo(change, on: buried)
        }
    }

    /// An entry's history can hold others that were moved onto it, so its own name and its newest versions come first.
    private func change(in entry: Entry?, unknownTo other: Entry?) -> Change? {
        guard let entry else { return nil }
        let known = Set(other?.knownIDs ?? [])
        let ids = entry.versions.reversed().map(\.id) + entry.pruned + entry.purged
        // The dropped side may have moved the entry after `entry` was taken from it.
        let found = ids.filter { !known.contains($0) }.flatMap(\.family).compactMap { changes[$0] }
        return found.first { $0.entry.name == entry.name } ?? found.first
    }

    private mutating func redo(_ change: Change, on buried: Entry) {
        // The dropped side's later versions go under history too, or one of them could be joined with what buried it.
        let whole = buried.name == change.entry.name ? Entry.joined(ours: buried, theirs: change.entry) : buried
        let start = whole.status == .conflict ? buried : whole
        guard let redone = MergedEntries.applyingContent(of: change.entry, since: change.before, to: start) else {
            return
        }
        base.redone.merge([buried.name: redone]) { .merged(ours: $0, theirs: $1) }
        base.only?.insert(buried.name)
    }
}
