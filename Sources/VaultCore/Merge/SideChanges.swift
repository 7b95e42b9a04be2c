/// What one side did to git's base, with all of it told as new versions.
///
/// Git can take versions out of a file, by putting an older one in its place. A union of histories would bring them
/// back. So they are put back as history here, under a version that restores what the side holds.
struct SideChanges {
    /// Each one has seen all that the base's entry has.
    private(set) var entries = ChangedEntries()
    /// Entries whose purge the side had undone, which git must not do.
    private(set) var keptErased: [EntryName] = []
    let pairs: [Difference.Pair]

    init(of side: Vault, since base: Vault?) throws {
        pairs = try Difference(base, side).pairs
        for pair in pairs where pair.rightContainsLeft { entries[pair.name] = pair.right }
        let undone = pairs.filter { !$0.rightContainsLeft }
        guard !undone.isEmpty else { return }
        let erasures = Erasures(undone)
        for pair in undone { entries[pair.name] = pair.left }
        for pair in undone { moveBack(to: pair, along: erasures.trail) }
        for pair in undone {
            guard let earlier = entries[pair.name] else { continue }
            if let held = pair.right, !erasures.erased(of: held).isEmpty {
                entries[pair.name] = .merged(ours: earlier, theirs: held)
                keptErased.append(pair.name)
            } else {
                entries[pair.name] = Self.restoring(pair.right, over: earlier)
            }
        }
    }

    /// Undoing a move is a move too, which the other side's edits then follow.
    private mutating func moveBack(to pair: Difference.Pair, along trail: MoveTrail) {
        guard var home = entries[pair.name], home.status == .removed, let held = pair.right, held.status != .removed,
            let last = held.versions.last(where: { home.purged.contains($0.id) }),
            case let place = trail.whereabouts(of: last.id, in: pair.name), !place.isErased,
            var away = entries[place.name], away.status == .live, let stamp = away.versions.last?.stamp
        else { return }
        home.receive(away)
        away.moveAway(by: stamp)
        entries[home.name] = home
        entries[away.name] = away
    }

    private static func restoring(_ held: Entry?, over earlier: Entry) -> Entry {
        var result = held.map { Entry.merged(ours: earlier, theirs: $0) } ?? earlier
        guard result.state != held?.state ?? [], let undone = earlier.versions.last else { return result }
        let undoneIDs = earlier.heads.map(\.id).sorted()
        guard let held, held.status == .conflict else {
            let wanted = held?.versions.last
            let id = VersionID("undo", from: undoneIDs + (wanted.map { [$0.id] } ?? []))
            result.append(wanted?.content, by: (wanted ?? undone).stamp, id: id, rotation: wanted?.rotation)
            return result
        }
        // Undoing a resolution brings the conflict back.
        let depth = Version.depth(after: result.heads)
        for head in held.heads {
            let id = result.unused(VersionID("undo", from: undoneIDs + [head.id]))
            // Later edits of the winner build on it. A loser with a parent would seem to have given way to them.
            let parents = head.content == undone.content ? [undone.id] : []
            result.versions.append(head.repeated(as: id, depth: depth, parents: parents))
        }
        result.headCount = held.headCount
        result.tidy()
        return result
    }
}

extension Version {
    func repeated(as id: VersionID, depth: Int, parents: [VersionID]) -> Version {
        Version(
            id: id, depth: depth, time: time, author: author, parents: parents, content: content, rotation: rotation)
    }
}
