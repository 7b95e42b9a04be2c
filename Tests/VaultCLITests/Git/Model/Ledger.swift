/// One copy of the vault, with what owners have done on the way to it.
struct Ledger {
    var file: Snapshot
    var removedMembers: Set<String> = []
    var narrowings: Set<Narrowing> = []
    var hasCarelessMerge = false
    /// Git had the driver make a base out of several.
    var hasCrossedMerge = false

    /// Takes in the history of a merge's other parent.
    mutating func join(_ other: Ledger) {
        removedMembers.formUnion(other.removedMembers)
        narrowings.formUnion(other.narrowings)
        hasCarelessMerge = hasCarelessMerge || other.hasCarelessMerge
        hasCrossedMerge = hasCrossedMerge || other.hasCrossedMerge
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

    /// The vault in this commit and in all before it.
    var files: [Snapshot] {
        var seen: Set = [id]
        var commits = [self]
        var files: [Snapshot] = []
        while let commit = commits.popLast() {
            files.append(commit.ledger.file)
            commits += commit.parents.filter { seen.insert($0.id).inserted }
        }
        return files
    }

    func descends(from other: Commit) -> Bool { ancestry.contains(other.id) }

    /// This commit and its first parents, newest first.
    func line(_ count: Int) -> [Commit] { Array(sequence(first: self, next: \.parents.first).prefix(count)) }
}
