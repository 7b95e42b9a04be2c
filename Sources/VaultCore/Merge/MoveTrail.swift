/// The entries in which one side of a merge differs, by name.
typealias ChangedEntries = [EntryName: Entry]

/// An entry that one side did away with, and the other moved to a section where that cannot follow.
package struct Escape: Hashable, Sendable {
    package let name: EntryName
    /// It was purged or protected, and not just removed.
    package let wasErased: Bool
}

/// Where one side's entries have moved to.
struct MoveTrail {
    private let entries: ChangedEntries
    /// Which entries know each id. Empty where nothing moved.
    private var holders: [VersionID: [EntryName]] = [:]

    init(_ entries: ChangedEntries) {
        self.entries = entries
        guard entries.values.contains(where: { !$0.moves.isEmpty }) else { return }
        for name in entries.keys.sorted() {
            for id in entries[name]?.knownIDs ?? [] { holders[id, default: []].append(name) }
        }
    }

    func endsAt(_ id: VersionID) -> Bool { holders[id.moved] == nil }

    /// Where a version of `name` is now, and whether it was erased there.
    func whereabouts(of id: VersionID, in name: EntryName) -> (name: EntryName, isErased: Bool) {
        var id = id
        var name = name
        while entries[name]?.purged.contains(id) == true {
            guard let next = holders[id.moved]?.first else { return (name, true) }
            id = id.moved
            name = next
        }
        return (name, false)
    }

    /// What `other` did away with, unaware that it had left its section.
    func escapes(from other: ChangedEntries) -> [Escape] {
        other.values.compactMap { entry in
            let known = Set(entry.knownIDs)
            guard let mover = entries[entry.name], !known.isDisjoint(with: mover.purged),
                mover.moves.contains(where: { !known.contains($0.departure) && endsAt($0) })
            else { return nil }
            let unseen = entry.versions.filter { !mover.knownIDs.contains($0.id) }
            if unseen.contains(where: entry.erasesParents), !Set(entry.purged).isDisjoint(with: mover.purged) {
                return Escape(name: entry.name, wasErased: true)
            }
            let isRemoved = unseen.contains { $0.content == nil && !entry.isDeparture($0) }
            return isRemoved ? Escape(name: entry.name, wasErased: false) : nil
        }
    }

    /// `other` with the moves that it has not seen made on it too, so that its edits and purges follow each entry.
    /// Nothing follows out of its section in `layout`, since whoever made the edit may not write elsewhere.
    func applied(to other: ChangedEntries, within layout: Layout) -> ChangedEntries {
        guard !holders.isEmpty else { return other }
        var result = ChangedEntries()
        let sources = Self.sources(ofMovesIn: other)
        let kept = Set(other.values.flatMap { $0.versions.map(\.id) })
        // One name can be the target of one move and the source of another, so entries are joined only at the end.
        var pending = other.values.sorted { $0.name > $1.name }
        var steps = 0
        while var entry = pending.popLast() {
            if let mover = entries[entry.name], steps <= holders.count + other.count,
                !isReplaced(entry, unknownTo: mover, sources: sources, in: other),
                case let arrivals = targets(of: entry, movedBy: mover).filter({
                    layout.folder(holding: $0.name) == layout.folder(holding: entry.name)
                }).compactMap({
                    carry(entry, from: mover, to: $0, sparing: kept)
                }),
                !arrivals.isEmpty
            {
                steps += arrivals.count
                pending += arrivals
                entry = Self.vacated(entry, by: mover)
            }
            result[entry.name] = result[entry.name].map { .merged(ours: $0, theirs: entry) } ?? entry
        }
        return result
    }

    /// The old name of each version that has moved, by its new id.
    private static func sources(ofMovesIn entries: ChangedEntries) -> [VersionID: EntryName] {
        let moved = entries.values.filter { !$0.moves.isEmpty }.sorted { $0.name < $1.name }
        return Dictionary(moved.flatMap { entry in entry.purged.map { ($0.moved, entry.name) } }) { first, _ in first }
    }

    /// Whether another entry has been moved onto this name. To follow `mover` would put it under a name that nobody gave it.
    private func isReplaced(
        _ entry: Entry, unknownTo mover: Entry, sources: [VersionID: EntryName], in other: ChangedEntries
    ) -> Bool {
        let arrived = Set(entry.versions.compactMap { sources[$0.id] })
        guard arrived.isSubset(of: mover.knownIDs.compactMap { sources[$0] }) else { return true }
        // The mover has seen an entry come from each of those names, which may have been an earlier one.
        return arrived.compactMap { other[$0] }.contains { source in
            let isMovedHereToo =
                entries[source.name]?.moves.contains { !source.knownIDs.contains($0.departure) } == true
            return !isMovedHereToo
                && source.moves.contains { entry.knownIDs.contains($0.moved) && !mover.knownIDs.contains($0.moved) }
        }
    }

    private func targets(of entry: Entry, movedBy mover: Entry) -> [Entry] {
        let known = Set(entry.knownIDs)
        let moverKnows = Set(mover.knownIDs)
        guard !mover.contains(entry), !known.isDisjoint(with: mover.purged + mover.pruned),
            // What came to this name after the move is not carried by it.
            known.isDisjoint(with: mover.versions.map(\.id)),
            // Where both sides moved the entry, each keeps what it has.
            entry.moves.allSatisfy({ moverKnows.contains($0.departure) })
        else { return [] }
        // A copy that left before an edit which the mover knows is not where the entry went.
        let passed = Set(entry.versions.filter { moverKnows.contains($0.id) && endsAt($0.id) }.flatMap(\.parents))
        let unseen = mover.moves.filter { !known.contains($0.departure) && !passed.contains($0) }
        let candidates = unseen.map { (holders[$0.moved] ?? []).compactMap { entries[$0] } }
        // Of several moves from one name, the first took the versions that both sides have.
        let shared = Set(entry.versions.map(\.id.moved) + entry.purged.map(\.moved))
        return candidates.first { $0.contains { !shared.isDisjoint(with: $0.knownIDs) } } ?? candidates.first ?? []
    }

    /// `entry` as it would be under the target's name. `kept` are the versions that its own side has under any name.
    private func carry(_ entry: Entry, from mover: Entry, to target: Entry, sparing kept: Set<VersionID>)
        -> Entry?
    {
        let moverKnows = Set(mover.knownIDs)
        let targetKnows = Set(target.knownIDs)
        let belongs = { (id: VersionID) in !moverKnows.contains(id) || targetKnows.contains(id.moved) }
        var carried = Entry(name: target.name)
        carried.versions = entry.versions.filter { belongs($0.id) }.map { $0.renamed(by: \.moved) }
        carried.headCount = entry.heads.count { belongs($0.id) }
        carried.pruned = entry.pruned.filter(belongs).map(\.moved).sorted()
        // What the mover had purged before the move must not come back by way of it.
        let erased = entry.versions.map(\.id).filter { !belongs($0) && mover.purged.contains($0) && endsAt($0) }
        // A move purges the old name too. What an earlier one took must not be erased where it went.
        var own = entry.purged.filter { belongs($0) && !kept.contains($0.moved) }
        if entry.moves.contains(where: { targetKnows.contains($0.moved) }) {
            let unseen = Set(mover.moves).subtracting(entry.moves)
            let taken = Set(unseen.flatMap { versions(movedWith: $0, from: mover) })
            own.removeAll { moverKnows.contains($0) && !taken.contains($0) }
        }
        carried.purged = (own + erased).map(\.moved).sorted()
        return carried.headCount > 0 ? carried : nil
    }

    /// The old ids of the versions that left `mover` together with `head`, as far as the history at their new name shows.
    private func versions(movedWith head: VersionID, from mover: Entry) -> [VersionID] {
        var oldIDs = Dictionary(mover.purged.map { ($0, $0) }) { first, _ in first }
        var (head, holder) = (head, mover)
        while holder.purged.contains(head), let name = holders[head.moved]?.first, let next = entries[name] {
            oldIDs = Dictionary(oldIDs.map { ($0.key.moved, $0.value) }) { first, _ in first }
            (head, holder) = (head.moved, next)
        }
        let graph = VersionGraph(Dictionary(holder.versions.map { ($0.id, $0) }) { first, _ in first })
        let line = graph.ancestry(of: [head])
        // Before these lies what the new name held already, or what had left the old one by then.
        let departures = Set(mover.moves.map(\.departure))
        let borders = line.filter { oldIDs[$0].map(departures.contains) ?? true }
        return line.subtracting(graph.ancestry(of: Array(borders))).compactMap { oldIDs[$0] }
    }

    /// The old name, knowing that the versions of `entry` have left it too.
    private static func vacated(_ entry: Entry, by mover: Entry) -> Entry {
        var result = mover
        // What had aged out before the move left no trail. Marked as purged, it would pass for erased on purpose.
        let purged = Set(entry.versions.map(\.id)).subtracting(mover.pruned).union(mover.purged + entry.purged)
        result.purged = purged.sorted()
        result.pruned = Set(mover.pruned + entry.pruned).subtracting(purged).sorted()
        return result
    }
}
