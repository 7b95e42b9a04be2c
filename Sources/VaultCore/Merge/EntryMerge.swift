extension Entry {
    /// Past this many heads, pairs are no longer tried, and the conflict is left to a person.
    private static let mostHeadsToJoin = 16

    /// Whether this entry has seen every version and every purge of `other`.
    func contains(_ other: Entry) -> Bool {
        Set(knownIDs).isSuperset(of: other.knownIDs) && Set(purged).isSuperset(of: other.purged)
    }

    /// Whether `version` is what a purge or a protection left.
    func erasesParents(_ version: Version) -> Bool {
        isPurge(version) || (version.content?.protection != nil && version.parents.contains(where: purged.contains))
    }

    /// As `merged`, but the side that is believed stays as it is if it has all of the other.
    static func joined(ours: Entry, theirs: Entry, preferringOurs: Bool = true, base: Entry? = nil) -> Entry {
        let (believed, other) = preferringOurs ? (ours, theirs) : (theirs, ours)
        if believed.contains(other) { return believed }
        return merged(ours: ours, theirs: theirs, preferringOurs: preferringOurs, base: base)
    }

    /// Both sides' versions. Where they disagree on what an id holds, `preferringOurs` says who is believed.
    /// `base` may still keep the version that both began with, when it has aged out of their history.
    static func merged(ours: Entry, theirs: Entry, preferringOurs: Bool = true, base: Entry? = nil) -> Entry {
        let purged = Set(ours.purged + theirs.purged)
        let pruned = Set(ours.pruned + theirs.pruned).subtracting(purged)
        let (first, second) = preferringOurs ? (ours, theirs) : (theirs, ours)
        var pool = Dictionary((first.versions + second.versions).map { ($0.id, $0) }) { kept, _ in kept }
        let ancestors = Set([ours, theirs].flatMap { $0.versions.dropLast($0.headCount).map(\.id) }).union(purged)
            .union(pruned)
        var seen = Set<VersionID>()
        var heads = (ours.heads + theirs.heads).filter { !ancestors.contains($0.id) && seen.insert($0.id).inserted }
            .compactMap { pool[$0.id] }
        // Only a crafted file makes each side the other's ancestor.
        guard !heads.isEmpty else { return first }
        for version in base?.versions ?? [] where pruned.contains(version.id) && pool[version.id] == nil {
            pool[version.id] = version
        }
        let erased = pool.values.filter { purged.contains($0.id) }
        pool = pool.filter { !purged.contains($0.key) }
        var graph = VersionGraph(pool)
        graph.bridge(erased)
        for side in [ours, theirs] { graph.bridgeAgedVersions(of: side) }

        var result = Entry(name: ours.name, pruned: pruned.sorted(), purged: purged.sorted())
        let keepsPurge = heads.contains(where: result.isPurge)
        while heads.count <= mostHeadsToJoin, let joined = joinedPair(of: heads, in: graph) {
            guard pool[joined.id] == nil, !ancestors.contains(joined.id) else { break }
            pool[joined.id] = joined
            graph.versions[joined.id] = joined
            let place = heads.firstIndex { joined.parents.contains($0.id) } ?? 0
            heads.removeAll { joined.parents.contains($0.id) }
            heads.insert(joined, at: place)
        }
        let hidden = pruned.union(heads.map(\.id))
        result.versions = pool.values.filter { !hidden.contains($0.id) }.sorted { $0.precedes($1) } + heads
        result.headCount = heads.count
        if keepsPurge, result.status == .removed { result.purgeHistory { _ in true } }
        result.tidy()
        return result
    }

    /// The first two heads, by id, that merge. The order makes every replica take the same step.
    private static func joinedPair(of heads: [Version], in graph: VersionGraph) -> Version? {
        let sorted = heads.sorted { $0.id < $1.id }
        for (index, left) in sorted.enumerated() {
            for right in sorted[(index + 1)...] {
                if let joined = join(left, right, in: graph) { return joined }
            }
        }
        return nil
    }

    private static func join(_ left: Version, _ right: Version, in graph: VersionGraph) -> Version? {
        if left.content == right.content { return child(of: left, right, base: nil, content: left.content) }
        guard let mine = left.content, let other = right.content else { return nil }
        let bases = graph.nearestCommonAncestors(of: left.id, right.id)
        // After merges that crossed there are several nearest bases. Trusting just one could undo an edit.
        let results = bases.map { id in graph.versions[id]?.content.flatMap { Content.merged(mine, other, base: $0) } }
        guard let content = results.first ?? nil, results.allSatisfy({ $0 == content }) else { return nil }
        return child(of: left, right, base: bases.first, content: content)
    }

    /// What must be erased when `chosen` wins the conflict: edits that another side made to a value which the chosen
    /// side had purged, and which therefore still hold it.
    func versionsOverruled(by chosen: Version) -> Set<VersionID> {
        let graph = VersionGraph(Dictionary(uniqueKeysWithValues: versions.map { ($0.id, $0) }))
        let winning = graph.ancestry(of: [chosen.id])
        let losing = graph.ancestry(of: heads.map(\.id).filter { $0 != chosen.id })
        let won = versions.filter { winning.contains($0.id) && !losing.contains($0.id) }
        let winnerPurged = won.contains(where: isPurge)
        // The chosen side must have purged something, unless that has aged out of its history. A move purges the old name
        // too, but hides nothing, and the edit may be in no other place.
        let mayHavePurged = !winning.subtracting(losing).isDisjoint(with: pruned) && !won.contains(where: isDeparture)
        guard won.contains(where: erasesParents) || mayHavePurged else { return [] }
        let edits = versions.filter { losing.contains($0.id) && !winning.contains($0.id) && $0.content != nil }
        // A protected version whose parent is purged is itself what purged it.
        let roots = edits.filter {
            $0.parents.contains(where: purged.contains) && ($0.content?.protection == nil || winnerPurged)
        }
        return Set(edits.map(\.id).filter { !graph.ancestry(of: [$0]).isDisjoint(with: roots.map(\.id)) })
    }

    /// The same three versions always give the same child, so replicas that merge apart agree afterwards.
    private static func child(of left: Version, _ right: Version, base: VersionID?, content: Content?) -> Version {
        let id = VersionID("merge", from: [left.id, right.id] + (base.map { [$0] } ?? []))
        let later = left.time > right.time ? left : right
        var child = Version(
            id: id, depth: Version.depth(after: [left, right]),
            time: later.time,
            author: later.author, parents: [left.id, right.id], content: content)
        guard let content else { return child }
        let sources = [left, right].filter { $0.hasSameSecret(as: content) }
        child.rotation =
            (sources.isEmpty ? [left, right] : sources).map(\.rotation).min { $0.time < $1.time } ?? left.rotation
        return child
    }
}
