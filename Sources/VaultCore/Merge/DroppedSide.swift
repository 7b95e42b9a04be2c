/// One parent of a merge commit, whose changes that commit lacks.
package struct DroppedSide: Sendable {
    package let side: Vault
    /// For merging just what was dropped.
    package private(set) var base: MergeBase
    private let isRosterDropped: Bool

    /// Nil if `result` has all that `side` changed since `base`.
    package init?(_ side: Vault, since base: Vault?, missingFrom result: Vault) throws {
        self.side = side
        self.base = MergeBase(base, for: .merge)
        let kept = try SideChanges(of: result, since: base).entries
        let missing = try SideChanges(of: side, since: base).entries.filter { name, change in
            try (kept[name] ?? result.entry(name))?.contains(change) != true
        }
        self.base.only = Set(missing.keys)
        isRosterDropped = base?.roster.covers(side.roster) != true && !result.roster.covers(side.roster)
        guard try !entries(lostIn: result).isEmpty || isRosterDropped else { return nil }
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
