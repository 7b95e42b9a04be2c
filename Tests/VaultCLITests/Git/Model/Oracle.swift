import TestSupport
import VaultCrypto

@testable import VaultCore

/// Judges each change of a work tree by its marks alone. It shares no rule with the product's merge.
struct Oracle {
    /// Of all who have ever been members.
    var keys: [String: KeyPair] = [:]
    /// The records that gave back what each narrowing took.
    var widenings: [Narrowing: Set<String>] = [:]
    /// Every name under which each mark has been current.
    var homes: [Mark: Set<String>] = [:]
    /// Every version that has held each mark.
    var holders: [Mark: Set<VersionID>] = [:]
    /// The members who could not see each mark being purged or dropped.
    var hiddenFrom: [Mark: Set<String>] = [:]
    /// All that a purge anywhere took. A machine that has seen a purge repeats it on every branch.
    private var erased: Set<Mark> = []
    /// Who purged each mark.
    private(set) var purgers: [Mark: Set<String>] = [:]
    /// The protected forms of each value.
    private var protections: [Mark: [Mark]] = [:]
    /// For a purge that no commit shows, the machines that saw it.
    var witnesses: [Mark: [Person]] = [:]

    // MARK: Commands

    /// `said` is what the command printed, with its refusals.
    mutating func judge(_ edit: Edit, by person: Person, to after: Snapshot, said: String) throws -> Ledger {
        let before: Ledger = person.ledger
        var ledger = before
        for name in edit.names { try require(after.writes(name, as: person.name), "\(person.name) wrote \(name)") }
        let old = before.file
        var meant: [String: [Mark]] = [:]
        switch edit {
        case .set(let name, let mark):
            let value = after[name].heads[0].first.flatMap { $0.isProtectedValue && !old.kept.contains($0) ? $0 : nil }
            meant[name] = [value ?? mark] + old[name].heads[0].dropFirst()
        case .note(let name, let mark): meant[name] = old[name].heads[0].prefix(1) + [mark]
        case .remove(let name): meant[name] = []
        case .purge(let name):
            meant[name] = []
            erase(old[name].kept, from: name, by: person, in: &ledger)
            erased.formUnion(old[name].kept.flatMap { protections[$0] ?? [] })
        case .protect(let name):
            let value = after[name].heads[0].first ?? ""
            try require(value.isProtectedValue, "\(name) is not protected")
            meant[name] = [value] + old[name].heads[0].dropFirst()
            protections[old[name].heads[0][0], default: []].append(value)
            erase(old[name].kept, from: name, by: person, in: &ledger)
        case .move(let name, let target):
            meant[name] = []
            meant[target] = old[name].heads[0]
            ledger.noteMove(of: old[name].heads[0], from: name, to: target)
        case .resolve(let ours):
            for name in old.conflicts where after.writes(name, as: person.name) {
                let chosen = old[name].heads[ours ? 0 : old[name].heads.count - 1]
                meant[name] = chosen
                ledger.choose(chosen)
                erased.formUnion(old[name].kept.subtracting(after[name].kept))
            }
        case .addMember(let name, _, let rights), .setRights(let name, let rights):
            try require(after.rights[name] == rights, "\(name) is not \(rights)")
            noteChange(of: name, in: &ledger, to: after)
        case .removeMember(let name):
            try require(after.rights[name] == nil, "\(name) is still a member")
            ledger.removedMembers.insert(name)
        case .repair:
            let missing = stillOwed(in: before).subtracting(after.current).filter { !isHidden($0, from: person) }
            try require(missing.isEmpty, "repair did not put back \(missing.sorted())")
            ledger.owed = ledger.owed.filter { isHidden($0, from: person) }
        case .closeFork: break
        }
        if case .repair = edit {} else { try requireEntries(meant, in: after, otherwiseAsIn: old) }
        try requireNamed(gainingIn: after, over: old, said: said) { name, _ in name == edit.member }
        erased.formUnion(old.kept.subtracting(after.kept))
        noteErased(from: old, to: after)
        // A purge that is done again can bring a protected value, which the same command replaces.
        ledger.retire(old.current.union(after.kept.subtracting(old.kept)).subtracting(after.current))
        ledger.move(to: after)
        return ledger
    }

    /// Before it is refused, a command may have done again what git undid.
    func judgeRefusal(from before: Ledger, to after: Snapshot, said: String) throws -> Ledger {
        try requireEntries([:], in: after, otherwiseAsIn: before.file)
        try requireNamed(gainingIn: after, over: before.file, said: said) { _, _ in false }
        var ledger = before
        ledger.move(to: after)
        return ledger
    }

    func stillOwed(in ledger: Ledger) -> Set<Mark> { ledger.owed.subtracting(erased).subtracting(ledger.retired) }

    private mutating func erase(_ marks: Set<Mark>, from name: String, by person: Person, in ledger: inout Ledger) {
        erased.formUnion(marks)
        for mark in marks { purgers[mark, default: []].insert(person.name) }
        // A purge is of one entry, and git can have copied a value to another.
        let copies = ledger.file.items.filter { $0.key != name }.flatMap(\.value.kept)
        ledger.purged.formUnion(marks.filter(\.isClearValue).filter { !copies.contains($0) })
    }

    /// A merge can widen a purge, and a protected value erases the history in the clear when it wins or is moved onto it.
    private mutating func noteErased(from old: Snapshot, to after: Snapshot) {
        let remaining = Set(after.holders.values.joined())
        for (mark, ids) in old.holders where !after.current.contains(mark) {
            guard ids.contains(where: { after.purgedIDs.contains($0) && remaining.isDisjoint(with: $0.family) }) else {
                continue
            }
            erased.insert(mark)
            erased.formUnion(protections[mark, default: []].filter { !after.kept.contains($0) })
        }
        for (name, item) in after.items where !item.isConflict && item.heads[0].first?.isProtectedValue == true {
            erased.formUnion(old[name].kept.subtracting(item.kept).filter(\.isClearValue))
        }
    }

    private func requireEntries(_ meant: [String: [Mark]], in after: Snapshot, otherwiseAsIn old: Snapshot) throws {
        for name in Set(old.items.keys).union(after.items.keys).union(meant.keys).sorted() {
            let wanted = meant[name].map { [$0] } ?? old[name].heads
            let found = after[name].heads
            let isPurgedAgain = (wanted + old[name].heads).joined().contains { erased.contains($0) }
            // What shared a version with an erased mark must at least stay in history.
            let missing = Set(wanted.joined()).subtracting(after[name].kept).subtracting(erased)
            try require(found == wanted || (isPurgedAgain && missing.isEmpty), "\(name) is \(found), not \(wanted)")
        }
    }

    // MARK: Git

    mutating func judge(_ step: Integration, from ours: Ledger, to result: Snapshot, said: String) throws -> Ledger {
        let theirs = step.theirs
        let isNewConflict = result.conflicts.contains { result[$0].heads != ours.file[$0].heads }
        let lost = due(after: step, on: ours).subtracting(result.current).filter { mark in
            let names = ours.file.places[mark, default: []] + theirs.file.places[mark, default: []]
            return !names.contains { said.contains("so '\($0)' stays as it is") }
        }
        try require(lost.isEmpty, "\(lost.sorted()) got lost")
        let invented = result.current.subtracting(ours.file.current).subtracting(theirs.file.current)
            // A side of a conflict may fall back on the base.
            .filter { mark in
                !(result.isInConflict(mark) && step.bases.contains { $0.file.current.contains(mark) })
            }
        try require(invented.allSatisfy(\.isProtectedValue), "\(invented.sorted()) came from neither side")

        for mark in result.current.sorted() where step.bases.allSatisfy({ $0.file.current.contains(mark) }) {
            let before = step.bases[0].file.places[mark] ?? []
            let mine = ours.file.places[mark] ?? []
            let other = theirs.file.places[mark] ?? []
            guard !isNewConflict, !result.isInConflict(mark), !said.contains("both are kept"),
                !said.contains("cannot undo a purge"), !erased.contains(mark),
                [before, mine, other].allSatisfy({ $0.count < 2 })
            else { continue }
            // Choosing a value again is an edit of its own.
            if [ours, theirs].contains(where: { $0.hasChosen(mark, since: step.bases) }) { continue }
            // So is a move that is applied alone.
            if step.kind != .merge, step.kind != .squash, mine.isEmpty, !other.isEmpty, other != before { continue }
            try require(!mine.isEmpty && !other.isEmpty, "\(mark) is back, though one side took it out")
            guard step.bases.count == 1, mine == before || other == before else { continue }
            try require(result.places[mark] == (mine == before ? other : mine), "the move of \(mark) got lost")
        }
        try requireNamed(gainingIn: result, over: ours.file, said: said) { name, area in
            // An owner states all of a member's rights at once, so one gain vouches for the rest.
            theirs.file.level(of: name, in: area) >= result.level(of: name, in: area)
                && step.bases.contains { base in
                    Area.all.contains { base.file.level(of: name, in: $0) < theirs.file.level(of: name, in: $0) }
                }
        }
        for side in [ours, theirs] { noteErased(from: side.file, to: result) }
        var ledger = ledger(after: step, on: ours, holding: result)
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
                // A loss that the other side has not repaired stays owed, and `git check` must go on reporting it.
                .subtracting(step.kind == .merge ? other.owed : ours.owed.subtracting(side.owed))
        }
        let untouched = ours.file.current.intersection(step.theirs.file.current).intersection(before)
            .filter { mark in
                // Where git has copied a mark, each side may have replaced the other's copy.
                let places = [ours, step.theirs].map { Set($0.file.places[mark] ?? []) }
                return !places[0].isDisjoint(with: places[1])
                    || ![ours, step.theirs].contains { $0.file.isInConflict(mark) }
            }
        return added(ours, step.theirs).union(added(step.theirs, ours)).union(untouched).subtracting(erased)
    }

    private func ledger(after step: Integration, on ours: Ledger, holding result: Snapshot) -> Ledger {
        var ledger = ours
        let theirs = step.theirs
        let base = step.bases[0]
        switch step.kind {
        case .merge: ledger.join(theirs)
        case .revert:
            ledger.reverted.formUnion(ours.file.current)
            ledger.choose(result.current.filter { result.places[$0] != ours.file.places[$0] })
        case .squash, .rebase, .pick:
            ledger.takeRetirements(of: theirs)
            let purged = theirs.purged.subtracting(base.purged).intersection(ours.file.kept).subtracting(
                theirs.file.kept)
            // A squash leaves its commits out of history, so it shows only the purges of versions that its base had.
            ledger.purged.formUnion(
                purged.filter { mark in
                    step.kind != .squash
                        || step.bases.allSatisfy {
                            $0.file.holders[mark]?.isDisjoint(with: theirs.file.purgedIDs) == false
                        } && step.bases.count == 1
                })
            ledger.narrowings.formUnion(
                theirs.narrowings.subtracting(base.narrowings).filter { !theirs.file.reads($0.area, as: $0.member) })
            ledger.removedMembers.formUnion(
                theirs.removedMembers.subtracting(base.removedMembers).filter { theirs.file.rights[$0] == nil })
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

func require(_ isTrue: Bool, _ fault: @autoclosure () -> String) throws {
    guard isTrue else { throw TestFailure(fault()) }
}
