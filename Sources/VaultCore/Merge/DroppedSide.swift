/// One parent of a merge commit, whose changes that commit lacks.
package struct DroppedSide: Sendable {
    struct Change {
        let entry: Entry
        let before: Entry?
    }

    package let side: Vault
    /// For merging just what was dropped.
    package internal(set) var base: MergeBase
    /// By each id that the dropped changes made, also after a move.
    private(set) var changes: [VersionID: Change] = [:]
    private let isRosterDropped: Bool

    /// Nil if `result` has all that `side` changed. After merges that crossed there are several `bases`, and a change counts
    /// only if it is one against each. `inherited` are names that `side` had lost itself.
    package init?(_ side: Vault, sinceEachOf bases: [Vault?], missingFrom result: Vault, inherited: Set<EntryName>)
        throws
    {
        let made = try bases.map { try SideChanges(of: side, since: $0) }
        let missing = try zip(bases, made).map { base, made in
            let kept = try SideChanges(of: result, since: base).entries
            return try made.entries.filter { name, change in
                try result.reads(name.text) && (kept[name] ?? result.entry(name))?.contains(change) != true
            }.keys
        }
        // What `side` has written under such a name since is a change of its own.
        let inherited = try inherited.filter { name in
            let others = (bases.compactMap { $0 } + [result]).filter { $0.reads(name.text) }
            let known = Set(try others.flatMap { try $0.entry(name)?.knownIDs ?? [] })
            return try side.entry(name)?.heads.allSatisfy { known.contains($0.id) } != false
        }
        self.side = side
        base = MergeBase(bases[0], for: .merge)
        base.only = missing.reduce(Set(missing[0])) { $0.intersection($1) }.subtracting(inherited)
        isRosterDropped =
            !result.roster.covers(side.roster) && bases.allSatisfy { $0?.roster.covers(side.roster) != true }
        let only = base.only
        let isLost =
            try only?.isEmpty == false
            && bases.allSatisfy { start in
                var base = MergeBase(start, for: .merge)
                base.only = only
                return try MergedEntries(ours: result, theirs: side, base: base).items.contains(where: \.changesState)
            }
        guard isLost || isRosterDropped else { return nil }
        note(made[0])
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
        note(try SideChanges(of: side, since: result))
    }

    private mutating func note(_ made: SideChanges) {
        for pair in made.pairs where base.only?.contains(pair.name) == true {
            guard let entry = made.entries[pair.name] else { continue }
            let ids = Set(entry.versions.map(\.id)).subtracting(pair.left?.knownIDs ?? [])
            for id in ids.flatMap(\.family) { changes[id] = Change(entry: entry, before: pair.left) }
        }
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
