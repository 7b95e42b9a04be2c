/// A move leaves a trail in its ids, for showing where an entry went. No merge follows it.
extension VersionID {
    /// An id for this version under a new name. Its second half is random, so that two copies which each move the entry
    /// have not thereby seen each other's versions.
    var moved: VersionID { VersionID(high: Self.trail(after: high), low: Self.random().low) }

    fileprivate static func trail(after high: UInt64) -> UInt64 {
        VersionID("moved", from: [VersionID(high: high, low: 0)]).high
    }

    /// The id of the tombstone that is left when the entry moves with this version as its head.
    var departure: VersionID { VersionID("left", from: [self]) }
}

extension Entry {
    /// Leaves nothing under this name, so that purging the new one erases every value.
    mutating func moveAway(by stamp: Stamp) { append(nil, by: stamp, id: versions.last?.id.departure, purging: true) }

    /// Takes over the history of `source`, which is live, on top of its own.
    mutating func receive(_ source: Entry) {
        let ownHeads = heads.map(\.id)
        let newIDs = Dictionary(uniqueKeysWithValues: source.versions.map { ($0.id, $0.id.moved) })
        let rename = { (id: VersionID) in newIDs[id] ?? id.moved }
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
    package func destinations(ofMovesIn entries: [Entry]) throws -> [VersionID: (
        name: EntryName, hasChangedSince: Bool
    )] {
        var tombstones: [UInt64: VersionID] = [:]
        for head in entries.flatMap({ $0.heads.filter($0.isDeparture) }) {
            // The entry may have moved on several times.
            for step in head.parents.flatMap({ sequence(first: $0.high, next: VersionID.trail).dropFirst().prefix(8) })
            {
                tombstones[step] = head.id
            }
        }
        guard !tombstones.isEmpty else { return [:] }
        var found: [VersionID: (name: EntryName, hasChangedSince: Bool)] = [:]
        try forEach { encoded in
            guard encoded.status != .removed, case let entry = try encoded.decoded() else { return }
            for version in entry.versions {
                guard let tombstone = tombstones[version.id.high] else { continue }
                found[tombstone] = (entry.name, entry.heads.map(\.content) != [version.content])
            }
        }
        return found
    }
}
