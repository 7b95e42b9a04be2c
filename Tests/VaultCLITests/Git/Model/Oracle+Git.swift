/// Judges what git brings into a work tree.
extension Oracle {
    func judge(_ step: Integration, from ours: Ledger, to result: Snapshot, said: String) throws -> Ledger {
        let theirs = step.theirs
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
        ledger.hasCrossedMerge = ledger.hasCrossedMerge || step.bases.count > 1
        return ledger
    }

    /// A merge that was committed with one side's file, as it stood.
    func judgeCareless(_ step: Integration, from ours: Ledger, to result: Snapshot) -> Ledger {
        var ledger = ledger(after: step, on: ours, holding: result)
        ledger.hasCarelessMerge = true
        return ledger
    }

    private func ledger(after step: Integration, on ours: Ledger, holding result: Snapshot) -> Ledger {
        var ledger = ours
        let theirs = step.theirs
        let base = step.bases[0]
        switch step.kind {
        case .merge: ledger.join(theirs)
        case .revert: break
        case .squash, .rebase, .pick:
            ledger.narrowings.formUnion(
                theirs.narrowings.subtracting(base.narrowings).filter {
                    base.file.reads($0.area, as: $0.member) && !theirs.file.reads($0.area, as: $0.member)
                })
            ledger.removedMembers.formUnion(
                theirs.removedMembers.subtracting(base.removedMembers).filter {
                    base.file.rights[$0] != nil && theirs.file.rights[$0] == nil
                })
        }
        ledger.file = result
        return ledger
    }
}
