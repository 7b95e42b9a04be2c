import TestSupport
import VaultCrypto

@testable import VaultCore

/// Judges each change of a work tree by its marks alone. It shares no rule with the product's merge.
struct Oracle {
    /// Of all who have ever been members.
    var keys: [String: KeyPair] = [:]
    /// The records that gave back what each narrowing took.
    var widenings: [Narrowing: Set<String>] = [:]
    /// For each member, who changed or removed them, and the file that came of it.
    var revocations: [String: [(owner: String, file: Snapshot)]] = [:]
    /// The records that took the role of owner from each member.
    var demotions: [String: Set<String>] = [:]
    /// Every name under which each mark has been current.
    var homes: [Mark: Set<String>] = [:]
    /// Every version that has held each mark.
    var holders: [Mark: Set<VersionID>] = [:]
    /// The files in which each mark was purged, reverted or dropped, and the names that it had had by then.
    var scenes: [Mark: [(names: Set<String>, files: [Snapshot])]] = [:]
    /// All that a purge anywhere took. A machine that has seen a purge repeats it on every branch.
    private(set) var erased: Set<Mark> = []
    /// All that anyone has replaced, on any branch.
    var retired: Set<Mark> = []
    /// Who purged each mark.
    private(set) var purgers: [Mark: Set<String>] = [:]
    /// The protected forms of each value.
    private var protections: [Mark: [Mark]] = [:]
    /// For a purge that no commit shows, the machines that saw it.
    var witnesses: [Mark: [Person]] = [:]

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
            noteErased(old[name].kept.flatMap { protections[$0] ?? [] }, in: &ledger)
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
                noteErased(old[name].kept.subtracting(after[name].kept), in: &ledger)
            }
        case .addMember(let name, _, let rights), .setRights(let name, let rights):
            if rights.role != .owner { demotions[name, default: []].insert(after.pin) }
            try require(after.rights[name] == rights, "\(name) is not \(rights)")
            noteChange(of: name, in: &ledger, to: after)
        case .removeMember(let name):
            try require(after.rights[name] == nil, "\(name) is still a member")
            ledger.removedMembers.insert(name)
        case .repair:
            let missing = stillOwed(in: before).subtracting(after.current).filter { !isHidden($0, from: person) }
            try require(missing.isEmpty, "repair did not put back \(missing.sorted())")
            ledger.owed = ledger.owed.filter { isHidden($0, from: person) }
            ledger.choose(after.current.subtracting(old.current))
        case .closeFork: break
        }
        if let name = edit.member { revocations[name, default: []].append((person.name, after)) }
        if case .repair = edit {} else { try requireEntries(meant, in: after, otherwiseAsIn: old) }
        try requireNamed(gainingIn: after, over: old, said: said) { name, _ in name == edit.member }
        noteErased(old.kept.subtracting(after.kept), in: &ledger)
        noteErased(from: old, to: after, in: &ledger)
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
        ledger.erased.formUnion(before.file.kept.subtracting(after.kept))
        ledger.move(to: after)
        return ledger
    }

    func stillOwed(in ledger: Ledger) -> Set<Mark> { ledger.owed.subtracting(erased).subtracting(ledger.retired) }

    private mutating func erase(_ marks: Set<Mark>, from name: String, by person: Person, in ledger: inout Ledger) {
        noteErased(marks, in: &ledger)
        for mark in marks { purgers[mark, default: []].insert(person.name) }
        // A purge is of one entry, and git can have copied a value to another.
        let copies = ledger.file.items.filter { $0.key != name }.flatMap(\.value.kept)
        ledger.purged.formUnion(marks.filter(\.isClearValue).filter { !copies.contains($0) })
    }

    private mutating func noteErased(_ marks: some Collection<Mark>, in ledger: inout Ledger) {
        erased.formUnion(marks)
        ledger.erased.formUnion(marks)
    }

    /// A merge can widen a purge, and a protected value erases the history in the clear when it wins or is moved onto it.
    mutating func noteErased(from old: Snapshot, to after: Snapshot, in ledger: inout Ledger) {
        let remaining = Set(after.holders.values.joined())
        for (mark, ids) in old.holders where !after.current.contains(mark) {
            guard ids.contains(where: { after.purgedIDs.contains($0) && remaining.isDisjoint(with: $0.family) }) else {
                continue
            }
            noteErased([mark] + protections[mark, default: []].filter { !after.kept.contains($0) }, in: &ledger)
        }
        for (name, item) in after.items where !item.isConflict && item.heads[0].first?.isProtectedValue == true {
            noteErased(old[name].kept.subtracting(item.kept).filter(\.isClearValue), in: &ledger)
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
}

func require(_ isTrue: Bool, _ fault: @autoclosure () -> String) throws {
    guard isTrue else { throw TestFailure(fault()) }
}
