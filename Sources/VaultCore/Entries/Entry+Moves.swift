/// A move leaves a trail in ids alone, which a merge can follow even after the versions have aged out.
extension VersionID {
    /// The id that this version gets under its new name.
    var moved: VersionID { VersionID("moved", from: [self]) }
    /// This id, and those that it gets in up to three moves: as far as a copy is recognised where no trail leads to it.
    package var family: [VersionID] { Array(sequence(first: self, next: \.moved).prefix(4)) }
    /// The id of the tombstone that is left when the entry moves with this version as its head.
    var departure: VersionID { VersionID("left", from: [self]) }
}

extension Entry {
    /// The heads with which this entry has moved away.
    var moves: [VersionID] {
        guard !purged.isEmpty else { return [] }
        let known = Set(knownIDs)
        return purged.filter { known.contains($0.departure) }
    }

    /// Leaves nothing under this name, so that purging the new one erases every value.
    mutating func moveAway(by stamp: Stamp) { append(nil, by: stamp, id: versions.last?.id.departure, purging: true) }

    /// Takes over the history of `source`, which is live, on top of its own.
    mutating func receive(_ source: Entry) {
        let isFree = Set(knownIDs).isDisjoint(with: source.versions.map(\.id.moved))
        var earlier = heads.map(\.id)
        let salt = earlier.sorted()
        let rename = { (id: VersionID) in isFree ? id.moved : VersionID("moved", from: [id] + salt) }
        let depth = versions.last?.depth ?? 0
        for version in source.versions {
            versions.append(version.renamed(by: rename, deeperBy: depth, alsoAfter: earlier))
            earlier = []
        }
        headCount = 1
        tidy()
    }
}

extension Version {
    func renamed(by rename: (VersionID) -> VersionID, deeperBy more: Int = 0, alsoAfter others: [VersionID] = [])
        -> Version
    {
        Version(
            id: rename(id), depth: min(depth + more, Int(UInt32.max)), time: time, author: author,
            parents: Set(parents.map(rename) + others).sorted(), content: content, rotation: rotation)
    }
}
