/// The entries of a merge, wherever the two sides differ or the result differs from both.
struct MergedEntries {
    struct Item {
        let name: EntryName
        let ours: Entry?
        let theirs: Entry?
        /// Nil where ours lacks the entry, and only a commit that is not being applied made it.
        let merged: Entry?

        var bringsSomething: Bool { merged.map { ours?.contains($0) != true } ?? false }
        var changesState: Bool { merged?.state ?? [] != ours?.state ?? [] }
        var isTheirs: Bool {
            guard let merged, let theirs else { return merged == nil && theirs == nil }
            return merged.contains(theirs) && theirs.contains(merged)
        }
    }

    private(set) var items: [Item] = []
    /// Entries whose purge one side had undone.
    private(set) var keptErased: [EntryName] = []
    private(set) var escapes: [Escape] = []
    /// One entry that the two sides gave different new names.
    private(set) var splitMoves: [(ours: EntryName, theirs: EntryName)] = []
    /// Entries on which the sides disagreed, and that history alone settled. It cannot show what git took out of one.
    private(set) var settledWithoutBase: [EntryName] = []
    private let believesOurs: Bool
    private let layouts: (ours: Layout, theirs: Layout)

    /// Without a base, this is the union of both histories.
    init(ours: Vault, theirs: Vault, base: MergeBase?, believesOurs: Bool = true) throws {
        self.believesOurs = believesOurs
        layouts = (ours.roster.layout, theirs.roster.layout)
        let pairs = try Difference(ours, theirs).pairs
        var results =
            try base.map { try threeWays(ours: ours, theirs: theirs, base: $0) } ?? union(pairs.lefts, pairs.rights)
        // What the key does not open in the base can only be joined as a union. What it does not open in both sides is
        // not for this to say.
        if let start = base?.vault, case let unseen = pairs.filter({ !start.reads($0.name.text) }), !unseen.isEmpty {
            results.merge(union(unseen.lefts, unseen.rights)) { _, joined in joined }
        }
        results = results.filter { ours.reads($0.key.text) && theirs.reads($0.key.text) }
        for pair in pairs {
            let merged = results.removeValue(forKey: pair.name) ?? pair.left
            items.append(Item(name: pair.name, ours: pair.left, theirs: pair.right, merged: merged))
        }
        for (name, merged) in results {
            let same = try ours.entry(name)
            items.append(Item(name: name, ours: same, theirs: same, merged: merged))
        }
        items.sort { $0.name < $1.name }
        escapes = Set(escapes).sorted { $0.name < $1.name }
        findSplitMoves()
        settledWithoutBase = items.filter { item in
            base?.vault?.reads(item.name.text) != true && item.ours?.state ?? [] != item.theirs?.state ?? []
                && item.merged?.status != .conflict
        }.map(\.name)
    }

    private mutating func union(_ ours: ChangedEntries, _ theirs: ChangedEntries, base: ChangedEntries = [:])
        -> ChangedEntries
    {
        let trails = (ours: MoveTrail(ours), theirs: MoveTrail(theirs))
        if layouts.ours.folders.count > 1 || layouts.theirs.folders.count > 1 {
            escapes += trails.ours.escapes(from: theirs) + trails.theirs.escapes(from: ours)
        }
        return trails.theirs.applied(to: ours, within: layouts.ours).merging(
            trails.ours.applied(to: theirs, within: layouts.theirs)
        ) { Entry.joined(ours: $0, theirs: $1, preferringOurs: believesOurs, base: base[$0.name]) }
    }

    private mutating func threeWays(ours: Vault, theirs: Vault, base: MergeBase) throws -> ChangedEntries {
        let theirChanges = try SideChanges(of: theirs, since: base.vault)
        let before = theirChanges.pairs.lefts
        let incoming = theirChanges.entries.merging(base.redone) { .joined(ours: $1, theirs: $0) }
            .filter { base.only?.contains($0.key) != false && ours.reads($0.key.text) }
        keptErased = theirChanges.keptErased
        if base.operation == .merge {
            let ourChanges = try SideChanges(of: ours, since: base.vault)
            keptErased += ourChanges.keptErased
            return union(ourChanges.entries, incoming, base: before)
        }
        let ourChanges = try Difference(base.vault, ours).pairs.rights
        let trail = MoveTrail(ourChanges)
        var byHistory = ChangedEntries()
        var byContent = ChangedEntries()
        for (name, change) in incoming {
            let own = try ours.entry(name)
            // A change to the history of an entry that ours never had must not bring the entry.
            if own == nil, change.status != .removed, change.state == before[name]?.state { continue }
            if let trimmed = Self.erasingHistory(as: change, since: before[name], in: own) {
                byContent[name] = trimmed
            } else if own?.contains(change) == true, base.operation == .pick {
                // Ours has had this change and gone on. A user who names the commit wants it again, but never a purged value.
                let isErased = change.heads.contains {
                    $0.content != nil && trail.whereabouts(of: $0.id, in: name).isErased
                }
                if isErased { keptErased.append(name) }
                byContent[name] = isErased ? own : Self.applyingContent(of: change, since: before[name], to: own)
            } else if Self.appliesByHistory(change, since: before[name], to: own) {
                byHistory[name] = change
            } else {
                byContent[name] = Self.applyingContent(of: change, since: before[name], to: own)
            }
        }
        // A change to another name may have followed a move to one that is picked by its content.
        return union(ourChanges, byHistory, base: before).merging(byContent) { .joined(ours: $1, theirs: $0) }
    }

    /// For a change that only erased earlier values: `own` without them, and with no value that it had not seen.
    private static func erasingHistory(as change: Entry, since base: Entry?, in own: Entry?) -> Entry? {
        guard let base, var own, !own.contains(base), change.state == base.state else { return nil }
        let erased = Set(change.purged).subtracting(base.purged)
        // Versions that only followed an earlier move were not erased, and that move is not being applied.
        if change.heads.allSatisfy(change.isDeparture) { return own }
        guard !erased.isEmpty, !own.heads.contains(where: { erased.contains($0.id) }) else { return nil }
        own.purgeHistory { erased.contains($0.id) }
        return own
    }

    /// Whether joining the histories brings in this one change, and no other.
    private static func appliesByHistory(_ change: Entry, since base: Entry?, to own: Entry?) -> Bool {
        guard let base, own?.contains(change) != true, own?.contains(base) != true else { return true }
        let purges = change.purged.count > base.purged.count && change.moves.count == base.moves.count
        return purges || change.status == .conflict
    }

    /// The change as a new version, which claims none of the history that it came with.
    static func applyingContent(of change: Entry, since base: Entry?, to own: Entry?) -> Entry? {
        let mine = own?.state ?? []
        let before = base?.state ?? []
        guard let head = change.versions.last, change.state != mine, change.state != before else { return own }
        var result = own ?? Entry(name: change.name)
        let ownHeads = result.heads.map(\.id)
        let id = { (head: Version) in VersionID("pick", from: ownHeads + [head.id]) }
        let isSettled = change.status != .conflict
        if isSettled, mine == before {
            result.append(head.content, by: head.stamp, id: id(head), rotation: head.rotation)
        } else if isSettled, mine.count == 1, before.count == 1, let left = mine[0], let right = head.content,
            let content = before[0].flatMap({ Content.merged(left, right, base: $0) })
        {
            guard content != left else { return own }
            let rotation = head.hasSameSecret(as: content) ? head.rotation : result.versions.last?.rotation
            result.append(content, by: head.stamp, id: id(head), rotation: rotation)
        } else {
            if own == nil { result.append(nil, by: head.stamp, id: VersionID("absent", from: [head.id])) }
            let depth = result.versions.last?.depth ?? 1
            for side in change.heads where !result.heads.contains(where: { $0.content == side.content }) {
                result.versions.append(side.repeated(as: result.unused(id(side)), depth: depth, parents: []))
                result.headCount += 1
            }
            result.tidy()
        }
        return result
    }

    /// The same move gives the same ids under any new name.
    private mutating func findSplitMoves() {
        let isLive = { (item: Item) in item.merged?.status ?? .removed != .removed }
        let ids = { (side: Entry?, other: Entry?) in
            Set(side?.knownIDs ?? []).subtracting(side?.purged ?? []).subtracting(other?.knownIDs ?? []).sorted()
        }
        var ourItems: [VersionID: Item] = [:]
        for item in items where !item.isTheirs {
            for id in ids(item.ours, item.theirs) { ourItems[id] = item }
        }
        guard !ourItems.isEmpty else { return }
        for item in items {
            let others = ids(item.theirs, item.ours).lazy.compactMap { ourItems[$0] }
            guard let other = others.first(where: { isLive($0) || isLive(item) }) else { continue }
            splitMoves.append((other.name, item.name))
        }
    }
}

extension [Difference.Pair] {
    var lefts: ChangedEntries { ChangedEntries(uniqueKeysWithValues: compactMap(\.left).map { ($0.name, $0) }) }
    var rights: ChangedEntries { ChangedEntries(uniqueKeysWithValues: compactMap(\.right).map { ($0.name, $0) }) }
}
