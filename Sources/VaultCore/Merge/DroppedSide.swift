/// One parent of a merge commit, whose changes that commit lacks.
package struct DroppedSide: Sendable {
    package let side: Vault
    /// For merging just what was dropped.
    package private(set) var base: MergeBase
    private let isRosterDropped: Bool

    /// Nil if `result` has all that `side` changed since `base`. `inherited` are names that `side` had lost itself.
    package init?(_ side: Vault, since base: Vault?, missingFrom result: Vault, inherited: Set<EntryName>) throws {
        self.side = side
        self.base = MergeBase(base, for: .merge)
        let kept = try SideChanges(of: result, since: base).entries
        let missing = try SideChanges(of: side, since: base).entries.filter { name, change in
            try result.reads(name.text) && (kept[name] ?? result.entry(name))?.contains(change) != true
        }
        self.base.only = Set(missing.keys).subtracting(inherited)
        isRosterDropped = base?.roster.covers(side.roster) != true && !result.roster.covers(side.roster)
        guard try !entries(lostIn: result).isEmpty || isRosterDropped else { return nil }
    }

    /// The sections of `side` that `result` has in an older copy, although its signer may not write them. Nil if there is
    /// none, or if all of `result` is older, as after a plain revert.
    package init?(_ side: Vault, rolledBackIn result: Vault) throws {
        let hasNewSection = result.sections.contains { section in
            side.section(of: section.folder).map { $0.digest != section.digest && !$0.isLater(than: section) } == true
        }
        guard hasNewSection || result.revision > side.revision else { return nil }
        let folders = side.sections.filter { section in
            result.section(of: section.folder).map(section.isLater) == true
                && !result.signer.access.writes(section.folder)
        }.map(\.folder)
        guard !folders.isEmpty else { return nil }
        self.side = side
        base = MergeBase(result, for: .merge)
        base.only = Set(
            try side.names(differingIn: result).filter { folders.contains(side.roster.layout.folder(holding: $0)) })
        isRosterDropped = false
    }

    /// Follows the loss through a later merge of `loser`, which lacks these changes, with `holder`, which has them. To that
    /// merge the loss looks like a revert, so it files the changes under history, where they would pass for replaced.
    /// Returns the names of the changes that `start`, its base, has and `loser` lacks.
    package mutating func follow(from loser: Vault, into holder: Vault, since start: Vault) throws -> Set<EntryName> {
        let undone = try SideChanges(of: loser, since: start)
        let pairs = undone.pairs.filter { !$0.rightContainsLeft && base.only?.contains($0.name) == true }
        guard !pairs.isEmpty else { return [] }
        var later = MergeBase(start, for: .merge)
        later.only = Set(pairs.map(\.name))
        // Whoever settled a conflict saw both sides.
        let unseen = Set(
            try MergedEntries(ours: holder, theirs: loser, base: later).items
                .filter { $0.changesState && $0.merged?.status != .conflict }.map(\.name))
        let trail = MoveTrail(try SideChanges(of: holder, since: start).entries)
        let dropped = try SideChanges(of: side, since: base.vault)
        let before = dropped.pairs.lefts
        var names = Set<EntryName>()
        for pair in pairs {
            guard let change = dropped.entries[pair.name], pair.right?.contains(change) != true,
                let undo = undone.entries[pair.name], undo.contains(change), let head = pair.left?.versions.last
            else { continue }
            names.insert(pair.name)
            guard unseen.contains(trail.whereabouts(of: head.id, in: pair.name).name),
                let redone = MergedEntries.applyingContent(of: change, since: before[pair.name], to: undo)
            else { continue }
            base.redone.merge([pair.name: redone]) { .merged(ours: $0, theirs: $1) }
        }
        return names
    }

    /// Those that would read differently in `current` had nothing been dropped.
    package func entries(lostIn current: Vault) throws -> [EntryName] {
        guard base.only?.isEmpty != true else { return [] }
        return try MergedEntries(ours: current, theirs: side, base: base).items.filter(\.changesState).map(\.name)
    }

    package func memberChanges(lostIn current: Vault) -> [MemberChange] {
        isRosterDropped ? side.roster.links(unknownTo: current.roster).flatMap(\.record.changes) : []
    }
}
