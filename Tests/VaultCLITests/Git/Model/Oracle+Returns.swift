/// Judges whether git brought back what one side had taken out, or lost one side's move.
extension Oracle {
    func requireNothingBack(
        in result: Snapshot, after step: Integration, by merger: String, on ours: Ledger, said: String
    ) throws {
        let erased = erased(in: step, on: ours)
        for mark in result.current.sorted() where step.bases.allSatisfy({ $0.file.current.contains(mark) }) {
            let before = step.bases[0].file.places[mark] ?? []
            let mine = ours.file.places[mark] ?? []
            let other = step.theirs.file.places[mark] ?? []
            guard !erased.contains(mark), [before, mine, other].allSatisfy({ $0.count < 2 }),
                !isShown(mark, in: result, since: ours.file, said: said),
                !isMeant(mark, by: ours, against: step.theirs, in: step),
                !isMeant(mark, by: step.theirs, against: ours, in: step)
            else { continue }
            // Without the base, the merger's key can only join both histories, which keeps what a revert took out.
            if !before.allSatisfy({ step.bases[0].file.reads($0, as: merger) }),
                said.contains("a revert may not have held"),
                homes[mark, default: []].contains(where: { said.contains("\n  \($0)\n") })
            {
                continue
            }
            // A move that is applied alone is an edit of its own.
            if step.kind != .merge, step.kind != .squash, mine.isEmpty, !other.isEmpty, other != before { continue }
            // A picked purge of our current value brings the value that replaced it.
            if step.kind != .merge, other.contains(where: { !erased.isDisjoint(with: ours.file[$0].heads.joined()) }) {
                continue
            }
            // A choice against one side of a conflict does not reach a name where the other branch has moved that value.
            if step.bases[0].file.isInConflict(mark), !Set(mine + other).isSubset(of: before) { continue }
            try require(!mine.isEmpty && !other.isEmpty, "\(mark) is back, though one side took it out")
            guard step.bases.count == 1, mine == before || other == before else { continue }
            try require(result.places[mark] == (mine == before ? other : mine), "the move of \(mark) got lost")
        }
    }

    /// By a conflict or a warning about a name that the mark has had.
    private func isShown(_ mark: Mark, in result: Snapshot, since old: Snapshot, said: String) -> Bool {
        result.isInConflict(mark)
            || homes[mark, default: []].union(result.conflicts.filter { result[$0].kept.contains(mark) }).contains {
                name in
                (result[name].isConflict && result[name].heads != old[name].heads)
                    || ["so '\(name)' stays as it is", "to '\(name)' on", "'\(name)' was removed on one side"].contains(
                        where: said.contains)
            }
    }

    /// Whether `side` has done something since the base that puts the mark where it has it, whatever `other` did.
    private func isMeant(_ mark: Mark, by side: Ledger, against other: Ledger, in step: Integration) -> Bool {
        if side.hasChosen(mark, since: step.bases) { return true }
        let base = step.bases[0].file
        guard let home = base.places[mark]?.first, let name = side.file.places[mark]?.first else { return false }
        // It has had the other's change by way of a squash, a pick or a faulty merge, and has gone on from there.
        if side.file.knowsChange(to: home, of: other.file, since: base, without: mark) { return true }
        // It has dropped the other's change in a merge, which `git check` must report.
        if !side.owed.isDisjoint(with: other.file[home].heads.joined()) { return true }
        // It has had the entry under the other's new name too, and moved it on from there.
        if name == home {
            return other.file.places[mark, default: []].contains {
                $0 != home && side.file.hasLeft($0, keptBy: other.file)
            }
        }
        // Nothing follows an entry to another section. The other side has moved it out too, or git took a move back.
        let isSplit = other.file.hasLeft(home, keptBy: base) && other.file.kept.contains(mark)
        let isTakenBack = other.file.hasLeft(name, keptBy: side.file)
        return side.file.hasSections && Area.holding(name) != Area.holding(home) && (isSplit || isTakenBack)
    }
}
