/// The merge of one name, from its own entries and nothing else. The numbers are those of the rules in `docs/git.md`.
struct EntryMerge {
    enum Base {
        /// `sync`, `merge FILE`, or a base that the key does not open.
        case unknown
        /// The entry in git's base, or nil where that lacks the name.
        case git(Entry?)
    }

    /// Nil where a side has taken the name out of the file, as a revert of its creation does.
    let entry: Entry?
    /// Both sides changed the name, and one of them erased under it.
    private(set) var crossesErasure = false

    /// Honest copies agree on what an id holds. Where they do not, `believesOurs` says whose version is kept.
    init(ours: Entry?, theirs: Entry?, base: Base, believesOurs: Bool = true) {
        let (believed, other) = believesOurs ? (ours, theirs) : (theirs, ours)
        // 1. One side alone changed the name, or both alike.
        let unchanged: (_ side: Entry?, _ beside: Entry?) -> Bool =
            switch base {
            case .git(let start): { side, beside in side == start || side.isAlike(beside) }
            case .unknown: { side, beside in beside.contains(side) }
            }
        guard !unchanged(other, believed), !unchanged(believed, other), let name = (ours ?? theirs)?.name else {
            entry = unchanged(other, believed) ? believed : other
            return
        }
        let (ours, theirs) = (ours ?? Entry(name: name), theirs ?? Entry(name: name))
        var history = JoinedHistory(ours: ours, theirs: theirs, believesOurs: believesOurs)

        let remaining: [Version]
        switch base {
        case .git(let start):
            // 2. A side whose content is the base's gives way.
            let changed: [Entry] = [ours, theirs].filter { !start.readsTheSame(as: $0) }
            let absence = Version.absence(beside: ours.heads.isEmpty ? theirs : ours)
            remaining = (changed.isEmpty ? [ours, theirs] : changed).flatMap { $0.heads.isEmpty ? [absence] : $0.heads }
            // 6. What the base had purged, and a side has brought back, stays back.
            history.stopErasing(Set(start?.purged ?? []).subtracting(Set(ours.purged).intersection(theirs.purged)))
        case .unknown:
            // 3. A head gives way only to a side that knows it as an ancestor. If all would, none does.
            remaining = history.heads.isEmpty ? Array(ours.heads + theirs.heads) : history.heads
        }

        // 4. Equal contents fold, and different fields combine. What is left is a conflict.
        let outcome = history.combine(remaining, over: base)
        // 5. An outcome that the histories do not give by themselves becomes a new version.
        entry = history.entry(named: name, showing: outcome, madeFrom: remaining)
        // 8. If one side erased under the name, the other may still hold that value.
        crossesErasure =
            ours.hasErased(unknownTo: theirs, since: base) || theirs.hasErased(unknownTo: ours, since: base)
    }

    /// Where one of git's bases removed what another changed, git goes back to what was before both.
    func asJoinOfBases(over base: Base) -> Entry? {
        guard case .git(let start) = base, let entry, entry.status == .conflict else { return entry }
        return entry.heads.contains { $0.content == nil } ? start : entry
    }
}

extension Entry? {
    /// Whether this entry has seen every version and every purge of `other`.
    func contains(_ other: Entry?) -> Bool {
        guard let other else { return true }
        guard let self else { return false }
        return Set(self.knownIDs).isSuperset(of: other.knownIDs) && Set(self.purged).isSuperset(of: other.purged)
    }

    /// Whether both have had the same changes. They may still differ in how much history they keep.
    func isAlike(_ other: Entry?) -> Bool { contains(other) && other.contains(self) }

    func readsTheSame(as other: Entry?) -> Bool {
        let (mine, others) = (self?.state ?? [], other?.state ?? [])
        return mine.allSatisfy(others.contains) && others.allSatisfy(mine.contains)
    }
}

extension Entry {
    fileprivate func hasErased(unknownTo other: Entry, since base: EntryMerge.Base) -> Bool {
        if case .git(let start) = base { return !Set(purged).isSubset(of: start?.purged ?? []) }
        let (erased, seen) = (Set(purged), Set(other.knownIDs))
        return !erased.isSubset(of: other.purged)
            || versions.contains { !seen.contains($0.id) && !erased.isDisjoint(with: $0.parents) }
    }
}

extension Version {
    /// Stands for a side that lacks the name altogether.
    fileprivate static func absence(beside other: Entry) -> Version {
        let (time, author) = other.versions.last.map { ($0.time, $0.author) } ?? (.init(seconds: 0), "git")
        let id = VersionID("absent", from: other.heads.map(\.id).sorted())
        return Version(id: id, depth: 1, time: time, author: author, parents: [], content: nil)
    }
}
