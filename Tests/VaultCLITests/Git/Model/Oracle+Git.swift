/// Judges what git brings into a work tree.
extension Oracle {
    mutating func judge(_ step: Integration, by merger: String, from ours: Ledger, to result: Snapshot, said: String)
        throws -> Ledger
    {
        let theirs = step.theirs
        let lost = due(after: step, on: ours).subtracting(result.current).filter { mark in
            let names = ours.file.places[mark, default: []] + theirs.file.places[mark, default: []]
            return !names.contains { said.contains("so '\($0)' stays as it is") }
        }
        try require(lost.isEmpty, "\(lost.sorted()) got lost")
        let invented = result.current.subtracting(ours.file.current).subtracting(theirs.file.current)
            // A side of a conflict may fall back on the base, and so does an entry whose purge both sides had undone.
            .filter { mark in
                let isKept = result.places[mark, default: []].contains { said.contains("so '\($0)' stays as it is") }
                return
                    !((result.isInConflict(mark) || isKept) && step.bases.contains { $0.file.current.contains(mark) })
            }
        try require(invented.allSatisfy(\.isProtectedValue), "\(invented.sorted()) came from neither side")

        try requireNothingBack(in: result, after: step, by: merger, on: ours, said: said)
        // To be listed among the other side's members is no warning. It must do only where git made up the base.
        let warnings = step.bases.count > 1 ? said : said.replacing(/The other side lets in .*/, with: "")
        try requireNamed(gainingIn: result, over: ours.file, said: warnings) { name, area in
            // An owner states all of a member's rights at once, so one gain vouches for the rest.
            theirs.file.level(of: name, in: area) >= result.level(of: name, in: area)
                && step.bases.contains { base in
                    Area.all.contains { base.file.level(of: name, in: $0) < theirs.file.level(of: name, in: $0) }
                }
        }
        var ledger = ledger(after: step, on: ours, holding: result)
        for side in [ours, theirs] { noteErased(from: side.file, to: result, in: &ledger) }
        ledger.retire(ours.file.current.union(theirs.file.current).subtracting(result.current).subtracting(ledger.owed))
        ledger.hasCrossedMerge = ledger.hasCrossedMerge || step.bases.count > 1
        return ledger
    }

    /// A merge that was committed with one side's file, as it stood.
    mutating func judgeCareless(_ step: Integration, from ours: Ledger, to result: Snapshot) -> Ledger {
        var ledger = ledger(after: step, on: ours, holding: result)
        let dropped = due(after: step, on: ours).subtracting(result.current)
        ledger.owed.formUnion(dropped)
        noteHidden(dropped, in: ([ours, step.theirs] + step.bases).map(\.file))
        ledger.hasCarelessMerge = true
        return ledger
    }

    /// What must be current afterwards, if only as one side of a conflict.
    private func due(after step: Integration, on ours: Ledger) -> Set<Mark> {
        let isWhole = step.kind == .merge || step.kind == .squash
        let before = Set(step.bases.flatMap(\.file.current))
        let retiredBefore = step.bases.dropFirst().reduce(step.bases[0].retired) { $0.intersection($1.retired) }
        // A side may have had a mark by another way than through the base, and have replaced it.
        let added = { (side: Ledger, other: Ledger) in
            side.file.current.subtracting(before).subtracting(other.retired.subtracting(isWhole ? retiredBefore : []))
                .filter { !(other.retired.contains($0) && other.hasRetired($0, since: step.bases)) }
                // One of those who disagreed has replaced it, which the other side's history can bring to light.
                .filter { !(side.file.isInConflict($0) && side.hasRetired($0, since: step.bases)) }
                // Merges that crossed show a conflict with a value that was replaced, until another copy has the link.
                .filter {
                    !(side.file.isInConflict($0) && side.hasCrossedMerge && other.retired.contains($0)
                        && side.hasRetired($0, since: []))
                }
                // A loss that the other side has not repaired stays owed, and `git check` must go on reporting it.
                .subtracting(step.kind == .merge ? other.owed : ours.owed.subtracting(side.owed))
        }
        let untouched = ours.file.current.intersection(step.theirs.file.current).intersection(before)
            .filter { mark in
                ![ours, step.theirs].contains { $0.file.isInConflict(mark) && $0.hasRetired(mark, since: step.bases) }
            }
            .filter { mark in
                // Where git has copied a mark, each side may have replaced the other's copy.
                let places = [ours, step.theirs].map { Set($0.file.places[mark] ?? []) }
                return !places[0].isDisjoint(with: places[1])
                    || !([ours, step.theirs].contains { $0.file.isInConflict(mark) }
                        || places.allSatisfy { $0.isSubset(of: step.bases.flatMap { $0.file.places[mark] ?? [] }) })
            }
        return added(ours, step.theirs).union(added(step.theirs, ours)).union(untouched)
            .subtracting(erased(in: step, on: ours)).filter { !isOvertaken($0, in: step, on: ours) }
    }

    /// Whether each current version with the mark came after the base, and a side has had it too and replaced it. That
    /// side's step was judged when it was taken.
    private func isOvertaken(_ mark: Mark, in step: Integration, on ours: Ledger) -> Bool {
        let sides = [ours.file, step.theirs.file]
        let heads = sides.flatMap { $0.holders[mark, default: []].subtracting($0.pastIDs) }
        return heads.allSatisfy { id in
            !step.bases.contains { $0.file.holders[mark]?.contains(id) == true }
                && sides.contains { !$0.pastIDs.isDisjoint(with: id.family) }
        }
    }

    /// What a purge took on the way to one of the copies. A purge elsewhere is no excuse for a merge.
    func erased(in step: Integration, on ours: Ledger) -> Set<Mark> {
        let sides = [ours, step.theirs]
        // A machine that repeats a purge from another branch writes down all that it erased there.
        let repeated = erased.filter { mark in
            sides.contains {
                !holders[mark, default: []].isDisjoint(with: $0.file.purgedIDs) && !$0.file.kept.contains(mark)
            }
        }
        // And all that had been replaced there.
        let outdated = retired.filter { mark in
            sides.contains {
                !holders[mark, default: []].isDisjoint(with: $0.file.prunedIDs.union($0.file.purgedIDs))
                    && !$0.owed.contains(mark)
            }
        }
        return repeated.union(outdated).union((sides + step.bases).flatMap(\.erased))
    }

    private func ledger(after step: Integration, on ours: Ledger, holding result: Snapshot) -> Ledger {
        var ledger = ours
        let theirs = step.theirs
        let base = step.bases[0]
        ledger.erased = erased(in: step, on: ours)
        switch step.kind {
        case .merge:
            ledger.join(theirs)
            // A repair has shown it in a conflict, which a later edit on the other branch has settled.
            ledger.owed = ledger.owed.filter { mark in
                !(result.kept.contains(mark) && [ours, theirs].contains { $0.file.isInConflict(mark) })
            }
        case .revert:
            ledger.reverted.formUnion(ours.file.current)
            ledger.choose(result.current.filter { result.places[$0] != ours.file.places[$0] })
        case .squash, .rebase, .pick:
            ledger.takeRetirements(of: theirs)
            // Without the faulty merge in history, what that dropped looks replaced.
            ledger.retire(theirs.owed.intersection(result.kept).subtracting(ours.owed))
            let purged = theirs.purged.subtracting(base.purged).intersection(ours.file.kept).subtracting(
                theirs.file.kept)
            // A squash leaves its commits out of history, so it shows only the purges of versions that its base and our side had.
            ledger.purged.formUnion(
                purged.filter { mark in
                    step.kind != .squash
                        || step.bases.allSatisfy {
                            $0.file.holders[mark]?.intersection(ours.file.holders[mark] ?? []).isDisjoint(
                                with: theirs.file.purgedIDs) == false
                        } && step.bases.count == 1
                })
            ledger.narrowings.formUnion(
                theirs.narrowings.subtracting(base.narrowings).filter {
                    base.file.reads($0.area, as: $0.member) && !theirs.file.reads($0.area, as: $0.member)
                })
            ledger.removedMembers.formUnion(
                theirs.removedMembers.subtracting(base.removedMembers).filter {
                    base.file.rights[$0] != nil && theirs.file.rights[$0] == nil
                })
        }
        if step.kind != .merge {
            ledger.choose(
                result.current.filter { !ours.file.current.contains($0) || theirs.hasChosen($0, since: step.bases) })
        }
        if step.kind != .merge { ledger.retired.formUnion(ours.file.current) }
        ledger.move(to: result)
        return ledger
    }
}
