/// One parent of a commit, whose changes that commit lacks although merging would have taken them.
package struct DroppedSide: Sendable {
    private struct Change {
        /// The entry as the dropped side has it, and as it was before.
        let made: Entry?
        let before: Entry?
        /// The entry knows the change's ids although nobody replaced it, as after a merge that took the loss for a revert.
        var isKnownButUndone = false

        var isRevert: Bool { before.contains(made) }

        /// Release 1.1 left such a change out on purpose, and to put it back would bring back a purged value.
        private var revertsPurge: Bool {
            guard let before, isRevert, !before.versions.contains(where: before.isDeparture) else { return false }
            return made?.versions.contains { before.purged.contains($0.id) } == true
        }

        func applied(to entry: Entry?) -> Entry? { EntryMerge(ours: entry, theirs: made, base: .git(before)).entry }

        func wouldAlter(_ entry: Entry?) -> Bool {
            let merged = applied(to: entry)
            let erased = Set(merged?.purged ?? [])
            return !merged.readsTheSame(as: entry)
                || entry?.versions.contains { $0.content != nil && erased.contains($0.id) } == true
        }

        /// Whoever has had the change and gone on from it has lost nothing.
        func isLost(in entry: Entry?) -> Bool {
            guard wouldAlter(entry), !revertsPurge else { return false }
            guard isRevert || isKnownButUndone else { return !entry.contains(made) }
            // The entry knows these ids either way. So the change counts as lost until someone edits what it would change.
            return applied(to: entry)?.status != .conflict
        }
    }

    package let side: Vault
    private let start: Vault?
    private var changes: [EntryName: Change] = [:]
    private var isRosterDropped = false

    /// Merges `side` into `other` again, and finds the changes that this takes where `result` has the entry of `other`
    /// untouched. Nil if there is none.
    package init?(_ side: Vault, mergedInto other: Vault, over base: GitBase, giving result: Vault) throws {
        self.side = side
        start = base.copies.first
        let (touched, around) = (Set(try other.names(differingIn: result)), base.copies + [result])
        for pair in try Difference(side, other).pairs where !touched.contains(pair.name) {
            guard around.allSatisfy({ $0.reads(pair.name.text) }) else { continue }
            let before: Entry? = if case .git(let entry) = try base.entry(pair.name) { entry } else { nil }
            let change = Change(made: pair.left, before: before, isKnownButUndone: pair.right.contains(pair.left))
            if change.isLost(in: pair.right) { changes[pair.name] = change }
        }
        isRosterDropped = !around.contains { $0.roster.covers(side.roster) }
        guard !changes.isEmpty || isRosterDropped else { return nil }
    }

    /// The sections of `parent` that `result` has in an older copy, although its signer may not write them. Nil if there is
    /// none, or if all of `result` is older, as after a plain revert.
    package init?(_ parent: Vault, rolledBackIn result: Vault) throws {
        let hasNewSection = result.sections.contains { section in
            parent.section(of: section.folder).map { $0.digest != section.digest && !$0.isLater(than: section) } == true
        }
        let folders = parent.sections.filter { section in
            result.section(of: section.folder).map(section.isLater) == true
                && !result.signer.access.writes(section.folder)
        }.map(\.folder)
        guard !folders.isEmpty, hasNewSection || result.revision > parent.revision else { return nil }
        side = parent
        start = result
        for pair in try Difference(parent, result).pairs
        where folders.contains(parent.roster.layout.folder(holding: pair.name)) {
            changes[pair.name] = Change(made: pair.left, before: pair.right)
        }
    }

    /// Takes in a commit that descends from the faulty one, with its `parents`.
    package mutating func follow(into result: Vault, from parents: [Vault]) throws {
        for (name, change) in changes where (parents + [result]).allSatisfy({ $0.reads(name.text) }) {
            let entry = try result.entry(name)
            guard change.wouldAlter(entry) else {
                // A merge can have the change from one parent, and leave the loss standing on the other's line.
                if parents.count == 1 || change.isRevert {
                    changes[name] = nil
                } else {
                    changes[name]?.isKnownButUndone = false
                }
                continue
            }
            let sides = try parents.map { try $0.entry(name) }
            if !change.isLost(in: entry), sides.contains(where: change.isLost), !sides.allSatisfy(change.wouldAlter) {
                changes[name]?.isKnownButUndone = true
            }
        }
    }

    package func entries(lostIn current: Vault) throws -> [EntryName] { try changes(lostIn: current).keys.sorted() }

    private func changes(lostIn current: Vault) throws -> [EntryName: Change] {
        try changes.filter { try current.reads($0.key.text) && $0.value.isLost(in: current.entry($0.key)) }
    }

    package func members(lostIn current: Vault) -> [String] {
        Set(isRosterDropped ? side.roster.links(unknownTo: current.roster).flatMap(\.record.changes).map(\.name) : [])
            .sorted()
    }

    /// For merging into `current` just what it has lost.
    package func base(forRepairing current: Vault) throws -> MergeBase {
        var base = MergeBase(start, for: .merge)
        base.only = try changes(lostIn: current).mapValues(\.before)
        return base
    }
}
