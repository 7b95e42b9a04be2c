/// The union of two histories of one name.
struct JoinedHistory {
    /// Past this many heads, pairs are no longer tried, and the conflict is left to a person.
    private static let mostHeadsToCombine = 16

    /// Those that neither side knows as an ancestor, ours first.
    let heads: [Version]
    private let hasSideInConflict: Bool
    private var graph: VersionGraph
    private var known: Set<VersionID>
    private var erased: Set<VersionID>
    /// What `combine` has made on its way.
    private var combinations: [Version] = []

    init(ours: Entry, theirs: Entry, believesOurs: Bool) {
        let all = believesOurs ? ours.versions + theirs.versions : theirs.versions + ours.versions
        let versions = Dictionary(all.map { ($0.id, $0) }) { believed, _ in believed }
        let ancestors = Set([ours, theirs].flatMap { Set($0.knownIDs).subtracting($0.heads.map(\.id)) })
        heads = (ours.heads + theirs.heads).withoutRepeats.filter { !ancestors.contains($0.id) }
            .compactMap { versions[$0.id] }
        hasSideInConflict = ours.status == .conflict || theirs.status == .conflict
        known = Set(ours.knownIDs + theirs.knownIDs)
        erased = Set(ours.purged + theirs.purged)
        graph = VersionGraph(versions)
        for side in [ours, theirs] { graph.bridgeAgedVersions(of: side) }
    }

    mutating func stopErasing(_ ids: Set<VersionID>) { erased.subtract(ids) }

    /// Joins pairs for as long as any can be joined. Trying them by id makes every copy take the same steps.
    mutating func combine(_ versions: [Version], over base: EntryMerge.Base) -> [Version] {
        var versions = versions.withoutRepeats
        while versions.count <= Self.mostHeadsToCombine {
            let sorted = versions.sorted { $0.id < $1.id }
            let pairs = sorted.indices.lazy.flatMap { index in sorted[(index + 1)...].map { (sorted[index], $0) } }
            guard let child = pairs.compactMap({ [self] in child(of: $0, $1, over: base) }).first else { break }
            combinations.append(child)
            graph.versions[child.id] = child
            let place = versions.firstIndex { child.parents.contains($0.id) } ?? 0
            versions.removeAll { child.parents.contains($0.id) }
            versions.insert(child, at: place)
        }
        return versions
    }

    private func child(of left: Version, _ right: Version, over base: EntryMerge.Base) -> Version? {
        if left.content == right.content { return child(of: left, right, base: nil, holding: left.content) }
        guard let mine = left.content, let other = right.content else { return nil }
        let bases: [Version?] =
            switch base {
            // A conflict that a side has already is for a person to settle.
            case .git(let start): hasSideInConflict ? [] : Array(start?.heads ?? [])
            // Where each side takes the other's head for an ancestor, neither can be the base.
            case .unknown where heads.isEmpty: []
            case .unknown:
                graph.nearestCommonAncestors(of: left.id, right.id).map {
                    erased.contains($0) ? nil : graph.versions[$0]
                }
            }
        // Where there are several bases, trusting just one could undo an edit.
        let results = bases.map { $0?.content.flatMap { Content.merged(mine, other, base: $0) } }
        guard let content = results.first ?? nil, results.allSatisfy({ $0 == content }) else { return nil }
        return child(of: left, right, base: bases.compactMap { $0?.id }.min(), holding: content)
    }

    /// The same three versions always give the same child, so copies that merge apart agree afterwards.
    private func child(of left: Version, _ right: Version, base: VersionID?, holding content: Content?) -> Version {
        let id = VersionID("merge", from: [left.id, right.id] + (base.map { [$0] } ?? []))
        let later = left.time > right.time ? left : right
        var child = Version(
            id: id.avoiding(known), depth: Version.depth(after: [left, right]), time: later.time, author: later.author,
            parents: [left.id, right.id], content: content)
        guard let content else { return child }
        let sources = [left, right].filter { $0.hasSameSecret(as: content) }
        child.rotation =
            (sources.isEmpty ? [left, right] : sources).map(\.rotation).min { $0.time < $1.time } ?? left.rotation
        return child
    }

    /// The entry with `outcome` as its heads. `sources` are the versions that were combined into it.
    func entry(named name: EntryName, showing outcome: [Version], madeFrom sources: [Version]) -> Entry {
        let followsHistory = Set(sources.map(\.id)) == Set(heads.map(\.id))
        let current = followsHistory ? outcome : restated(outcome)
        let hidden = erased.union(current.map(\.id) + (followsHistory ? [] : combinations.map(\.id)))
        let earlier = graph.versions.values.filter { !hidden.contains($0.id) }.sorted { $0.precedes($1) }
        var entry = Entry(
            name: name, versions: earlier + current, headCount: current.count,
            pruned: known.subtracting(erased).subtracting((earlier + current).map(\.id)).sorted(),
            purged: erased.sorted())
        entry.tidy()
        return entry
    }

    /// `outcome` on top of both histories, so that a later merge without a base comes to the same.
    private func restated(_ outcome: [Version]) -> [Version] {
        let same = outcome.compactMap { version in heads.first { $0.content == version.content } }
        guard same.count != outcome.count || same.count != heads.count else { return same }
        let parents = heads.map(\.id).sorted()
        return outcome.map { version in
            // The sides of a conflict get no parents, or a later merge could take one for the other's base.
            Version(
                id: VersionID("restated", from: parents + [version.id]).avoiding(known),
                depth: Version.depth(after: (heads + [version])[...]), time: version.time, author: version.author,
                parents: outcome.count == 1 ? parents : [], content: version.content, rotation: version.rotation)
        }
    }
}

extension Sequence<Version> {
    fileprivate var withoutRepeats: [Version] {
        var seen = Set<VersionID>()
        return filter { seen.insert($0.id).inserted }
    }
}
