/// One copy of the vault, with what people have done on the way to it.
struct Ledger {
    var file: Snapshot
    /// Marks that somebody replaced, removed or reverted, with the mark before their eyes.
    var retired: Set<Mark> = []
    var reverted: Set<Mark> = []
    /// Values that must not be readable.
    var purged: Set<Mark> = []
    /// All that a purge took, with notes and protected values, whether or not a copy may stay.
    var erased: Set<Mark> = []
    /// Marks that a merge commit dropped. `git check` must report them, and `git repair` put them back.
    var owed: Set<Mark> = []
    var removedMembers: Set<String> = []
    var narrowings: Set<Narrowing> = []
    var hasCarelessMerge = false
    /// Git had the driver make a base out of several.
    var hasCrossedMerge = false

    /// Each time that someone made a mark current again, by settling a conflict or through git.
    private var choices: [Mark: Set<Choice>] = [:]

    /// Each time that someone replaced or removed a mark.
    private var retirements: [Mark: Set<Choice>] = [:]

    private var formerNames: [Mark: Set<String>] = [:]

    private final class Choice: Hashable {
        static func == (left: Choice, right: Choice) -> Bool { left === right }
        func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
    }

    init(file: Snapshot) { self.file = file }

    /// Purged values that the file keeps outside a conflict.
    var readablePurges: [(name: String, mark: Mark)] {
        file.items.sorted { $0.key < $1.key }.filter { !$0.value.isConflict }.flatMap { name, item in
            purged.intersection(item.kept).sorted().map { (name, $0) }
        }
    }

    mutating func choose(_ marks: some Sequence<Mark>) {
        for mark in marks { choices[mark, default: []].insert(Choice()) }
    }

    func hasChosen(_ mark: Mark, since bases: [Ledger]) -> Bool {
        !choices[mark, default: []].isSubset(of: bases.flatMap { $0.choices[mark] ?? [] })
    }

    mutating func retire(_ marks: Set<Mark>) {
        retired.formUnion(marks)
        for mark in marks { retirements[mark, default: []].insert(Choice()) }
    }

    func hasRetired(_ mark: Mark, since bases: [Ledger]) -> Bool {
        !retirements[mark, default: []].isSubset(of: bases.flatMap { $0.retirements[mark] ?? [] })
    }

    /// Takes in what was replaced on a line whose changes are made again here.
    mutating func takeRetirements(of other: Ledger) {
        retired.formUnion(other.retired)
        retirements.merge(other.retirements) { $0.union($1) }
    }

    /// Moving a mark back makes it current under that name again.
    mutating func noteMove(of marks: [Mark], from name: String, to target: String) {
        choose(marks.filter { formerNames[$0]?.contains(target) == true })
        for mark in marks { formerNames[mark, default: []].insert(name) }
    }

    /// Takes in the history of a merge's other parent.
    mutating func join(_ other: Ledger) {
        takeRetirements(of: other)
        formerNames.merge(other.formerNames) { $0.union($1) }
        reverted.formUnion(other.reverted)
        purged.formUnion(other.purged)
        owed.formUnion(other.owed)
        choices.merge(other.choices) { $0.union($1) }
        removedMembers.formUnion(other.removedMembers)
        narrowings.formUnion(other.narrowings)
        hasCarelessMerge = hasCarelessMerge || other.hasCarelessMerge
        hasCrossedMerge = hasCrossedMerge || other.hasCrossedMerge
    }

    mutating func move(to next: Snapshot) {
        file = next
        retired.subtract(next.current)
        reverted.subtract(next.current)
        owed.subtract(next.current)
    }
}

final class Commit {
    let id: String
    let parents: [Commit]
    let ledger: Ledger
    /// Its own id too.
    let ancestry: Set<String>

    init(id: String, parents: [Commit], ledger: Ledger) {
        self.id = id
        self.parents = parents
        self.ledger = ledger
        ancestry = parents.reduce([id]) { $0.union($1.ancestry) }
    }

    func descends(from other: Commit) -> Bool { ancestry.contains(other.id) }

    /// This commit and its first parents, newest first.
    func line(_ count: Int) -> [Commit] { Array(sequence(first: self, next: \.parents.first).prefix(count)) }
}
