/// A move derives its ids, so that the same move made in two copies is no conflict. No merge follows them.
extension VersionID {
    /// The id that this version gets under its new name.
    var moved: VersionID { VersionID("moved", from: [self]) }
    /// The id of the tombstone that is left when the entry moves with this version as its head.
    var departure: VersionID { VersionID("left", from: [self]) }
}

extension Entry {
    /// Leaves nothing under this name, so that purging the new one erases every value.
    mutating func moveAway(by stamp: Stamp) { append(nil, by: stamp, id: versions.last?.id.departure, purging: true) }

    /// Takes over the history of `source`, which is live, on top of its own.
    mutating func receive(_ source: Entry) {
        let hasNoClash = Set(knownIDs).isDisjoint(with: source.versions.map(\.id.moved))
        let ownHeads = heads.map(\.id).sorted()
        let rename = { (id: VersionID) in hasNoClash ? id.moved : VersionID("moved", from: [id] + ownHeads) }
        let depth = versions.last?.depth ?? 0
        for (index, version) in source.versions.enumerated() {
            versions.append(
                Version(
                    id: rename(version.id), depth: min(version.depth + depth, Int(UInt32.max)), time: version.time,
                    author: version.author,
                    parents: Set(version.parents.map(rename) + (index == 0 ? ownHeads : [])).sorted(),
                    content: version.content, rotation: version.rotation))
        }
        headCount = 1
        tidy()
    }
}

extension Vault {
    /// For each head of `entries` that is the tombstone of a move, where the entry seems to be now. This is for display, and
    /// decides nothing.
    package func destinations(ofMovesIn entries: [Entry]) throws -> [VersionID: EntryName] {
        var tombstones: [VersionID: VersionID] = [:]
        for head in entries.flatMap({ $0.heads.filter($0.isDeparture) }) {
            for id in head.parents.flatMap({ sequence(first: $0.moved, next: \.moved).prefix(8) }) {
                tombstones[id] = head.id
            }
        }
        guard !tombstones.isEmpty else { return [:] }
        var found: [VersionID: EntryName] = [:]
        try forEach { encoded in
            guard encoded.status != .removed, case let entry = try encoded.decoded() else { return }
            for tombstone in entry.versions.compactMap({ tombstones[$0.id] }) { found[tombstone] = entry.name }
        }
        return found
    }
}
