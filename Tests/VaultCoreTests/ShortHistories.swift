import VaultSystem

@testable import VaultCore

/// Every short history of two copies of a file with two names: the real commands, and git's ways of merging. Its oracle
/// sees values alone, never ids.
final class ShortHistories {
    typealias Merging = (_ ours: Entry?, _ theirs: Entry?, EntryMerge.Base) -> (entry: Entry?, warns: Bool)
    private typealias File = [Entry?]
    /// Zero stands for a removal.
    private typealias Value = UInt8
    private enum Kind { case revert, pick, sync, merge }

    private final class Commit {
        let file: File
        let parents: [Commit]
        /// What a purge or a `forget` named: here, and anywhere in this copy's past.
        let named: Set<Value>
        let erased: Set<Value>
        /// What a revert or a pick took out in its past.
        let undone: Set<Value>
        /// For each name, the values that have been current in its past.
        private(set) var seen: [Set<Value>]
        /// An earlier merge has warned.
        let wasWarned: Bool

        init(
            _ file: File, after parents: [Commit], source: Commit? = nil, named: Set<Value> = [],
            undone: Set<Value> = [],
            warned: Bool = false, picking: Commit? = nil
        ) {
            let past = parents + [source].compactMap { $0 }
            (self.file, self.parents, self.named) = (file, parents, named)
            erased = past.reduce(named) { $0.union($1.erased) }
            self.undone = past.reduce(undone) { $0.union($1.undone) }
            wasWarned = warned || past.contains(where: \.wasWarned)
            seen = file.indices.map { name in
                (past + [picking].compactMap { $0 }).reduce(current(file[name])) { $0.union($1.seen[name]) }
            }
        }

        var ancestry: [Commit] { [self] + parents.flatMap(\.ancestry) }

        func descends(from other: Commit) -> Bool { ancestry.contains { $0 === other } }
    }

    /// Each promise that broke, with the shortest history that breaks it.
    private(set) var faults: [String: [String]] = [:]
    private(set) var mergeCount = 0
    private let merging: Merging
    private let names = [try? EntryName("a"), try? EntryName("b")].compactMap { $0 }
    private let empty: Draft

    /// Tries each merge after every history of up to `depth` steps.
    init(depth: Int, merging: @escaping Merging) throws {
        self.merging = merging
        let replica = try Replica()
        empty = try Draft(base: nil, recipients: replica.vault.recipients, key: replica.key, time: .now())
        let plain = try edit([nil, nil]) { try $0.put(Content(value: [1]), at: names[0]) }
        let withHistory = try edit(plain) {
            try $0.put(Content(value: [2]), at: names[0])
            try $0.put(Content(value: [3]), at: names[1])
            try $0.remove(names[1])
        }
        for root in [plain, withHistory].map({ Commit($0, after: []) }) { try explore([root, root], [], depth: depth) }
    }

    private func explore(_ copies: [Commit], _ path: [String], depth: Int) throws {
        for side in path.isEmpty ? [0] : [0, 1] {
            let steps =
                merges(copies[side], with: copies[1 - side], path + ["\(side):"])
                + (path.count < depth ? try commands(copies[side], fresh: Value(10 + path.count)) : [])
            for (label, commit) in steps where path.count < depth {
                try explore(
                    side == 0 ? [commit, copies[1]] : [copies[0], commit], path + ["\(side): \(label)"], depth: depth)
            }
        }
    }

    private func edit(_ file: File, _ change: (inout Draft) throws -> Void) throws -> File {
        var draft = empty
        for case let entry? in file { try draft.store(entry) }
        try change(&draft)
        return try names.map(draft.entry)
    }

    private func commands(_ head: Commit, fresh: Value) throws -> [(String, Commit)] {
        var steps: [(String, Commit)] = []
        for (index, name) in names.enumerated() {
            func add(_ label: String, naming: Set<Value> = [], _ change: (inout Draft) throws -> Void) throws {
                steps.append(("\(label) \(name)", Commit(try edit(head.file, change), after: [head], named: naming)))
            }
            let (now, all) = (current(head.file[index]), kept([head.file[index]]))
            if !all.isEmpty { try add("purge", naming: all) { try $0.remove(name, purge: true) } }
            guard now.count == 1 else {
                for side in [Resolution.ours, .theirs] {
                    try add("resolve \(side)") { try $0.resolve(name, with: side) }
                }
                continue
            }
            try add("set") { try $0.put(Content(value: [fresh]), at: name) }
            if all != now.subtracting([0]) {
                try add("forget", naming: all.subtracting(now)) { _ = try $0.eraseHistory(of: name) }
                try add("restore") { try $0.restore(name) }
            }
            guard now != [0] else { continue }
            try add("rm") { try $0.remove(name) }
            if current(head.file[1 - index]) == [0] {
                try add("mv") { try $0.transfer([(name, names[1 - index])], moving: true) }
            }
        }
        return steps
    }

    private func merges(_ head: Commit, with other: Commit, _ path: [String]) -> [(String, Commit)] {
        var steps: [(String, Commit)] = []
        for (back, undone) in sequence(first: head, next: \.parents.first).prefix(2).enumerated() {
            guard let parent = undone.parents.first else { break }
            let out = takenOut(from: undone.file, in: parent.file)
            let (file, _) = check(.revert, head, parent, over: undone.file, mayLose: out.union(head.erased), path)
            steps.append(
                ("revert ~\(back)", Commit(file, after: [head], named: out.intersection(head.erased), undone: out)))
        }
        let erased = head.erased.union(other.erased)
        let (synced, warned) = check(.sync, head, other, over: nil, mayLose: erased, path)
        steps.append(("sync", Commit(synced, after: [head], source: other, named: other.erased, warned: warned)))
        guard !head.descends(from: other) else { return steps.filter { $0.1.file != head.file } }
        let licence = erased.union(head.undone).union(other.undone)
        let (merged, told) = check(.merge, head, other, over: base(of: [head], other), mayLose: licence, path)
        var joins = [
            ("merge", other.descends(from: head) ? other : Commit(merged, after: [head, other], warned: told))
        ]
        if other.parents.count == 1, let parent = other.parents.first {
            let out = kept(parent.file).subtracting(kept(other.file))
            let (file, _) = check(
                .pick, head, other, over: parent.file, mayLose: out.union(other.named).union(head.erased), path)
            let commit = Commit(
                file, after: [head], named: other.named, undone: out.subtracting(other.named), picking: other)
            if file != head.file { joins.append(("pick", commit)) }
        }
        return steps.filter { $0.1.file != head.file } + joins
    }

    /// As git does, merges the nearest common commits where there are several.
    private func base(of heads: [Commit], _ other: Commit) -> File {
        var nearest: [Commit] = []
        let common = heads.flatMap(\.ancestry).filter(other.descends)
        for commit in common where !(common + nearest).contains(where: { $0 !== commit && $0.descends(from: commit) }) {
            if !nearest.contains(where: { $0 === commit }) { nearest.append(commit) }
        }
        return nearest.indices.dropFirst().reduce(nearest[0].file) { file, index in
            merge(file, nearest[index].file, over: base(of: Array(nearest[..<index]), nearest[index])).file
        }
    }

    private func merge(_ ours: File, _ theirs: File, over base: File?) -> (file: File, warns: Bool) {
        let results = names.indices.map { name in
            merging(ours[name], theirs[name], base.map { .git($0[name]) } ?? .unknown)
        }
        return (results.map(\.entry), results.contains(where: \.warns))
    }

    private func check(
        _ kind: Kind, _ head: Commit, _ other: Commit, over base: File?, mayLose: Set<Value>, _ path: [String]
    ) -> (File, Bool) {
        func require(_ isTrue: Bool, _ promise: String) {
            if !isTrue, faults[promise].map({ $0.count > path.count + 1 }) != false {
                faults[promise] = path + ["\(kind)"]
            }
        }
        mergeCount += 1
        let (result, warns) = merge(head.file, other.file, over: base)
        let mirrored = merge(other.file, head.file, over: base).file
        for name in names.indices {
            let now = current(result[name])
            require(result[name].isAlike(mirrored[name]) && now == current(mirrored[name]), "symmetric")
            require(result[name].map { (try? $0.encoded()) != nil } != false, "valid format")
            for (side, opposite) in [(head, other), (other, head)] {
                let replaced = current(side.file[name]).subtracting(now).subtracting([0])
                let mayGo =
                    base.map { current(side.file[name]) == current($0[name]) }
                    ?? replaced.isSubset(of: opposite.seen[name])
                require(replaced.isEmpty || mayGo, "no current value is replaced unseen")
            }
        }
        let due = kept(head.file + (kind == .sync || kind == .merge ? other.file : []))
        require(due.subtracting(kept(result)).isSubset(of: mayLose), "no value is lost")
        if kind == .sync {
            let again = [merge(result, other.file, over: nil), merge(head.file, result, over: nil)]
            require(again.allSatisfy { zip($0.file, result).allSatisfy { $0.isAlike($1) } }, "sync settles")
        }
        let usedUndo = path.contains { $0.contains("revert") || $0.contains("pick") }
        if kind == .sync || kind == .merge, !warns, !head.wasWarned, !other.wasWarned, !usedUndo {
            for (side, opposite) in [(head, other), (other, head)] {
                let gone = side.erased.subtracting(kept(side.file)).subtracting(opposite.erased)
                require(gone.isDisjoint(with: kept(result)), "no purge fails in silence")
            }
        }
        return (result, warns)
    }

    private func takenOut(from before: File, in after: File) -> Set<Value> {
        Set(zip(before, after).flatMap { kept([$0]).subtracting(kept([$1])) })
    }
}

private func current(_ entry: Entry?) -> Set<UInt8> { Set(entry?.heads.map { $0.content?["value"]?[0] ?? 0 } ?? [0]) }

private func kept(_ entries: [Entry?]) -> Set<UInt8> {
    Set(entries.flatMap { $0?.versions ?? [] }.compactMap { $0.content?["value"]?[0] })
}
