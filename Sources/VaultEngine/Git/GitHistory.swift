import VaultCore
import VaultCrypto
import VaultText

/// The commits that touched the vault, oldest first, each with the vault before and after it.
final class GitHistory {
    /// The vault in one commit.
    enum Copy {
        case absent
        /// The key in use does not open it, or it is damaged or another vault.
        case unreadable
        case open(Vault)

        var vault: Vault? { if case .open(let vault) = self { vault } else { nil } }
        var isUnreadable: Bool { if case .unreadable = self { true } else { false } }
    }

    struct Step {
        let commit: String
        let copy: Copy
        let parents: [Copy]
        /// For each later parent, where it and the first began. It throws if the key does not open that.
        let bases: [() throws -> GitBase]
        /// A merge that took the only side which had changed the vault.
        let isTrivialMerge: Bool
    }

    let git: Git
    /// Where the vault is, and where `git mv` has it on other branches and in earlier commits, from its folder.
    private var paths: [String]
    /// With the merges that left the vault alone.
    private var listed: [String] = []
    private var parents: [String: [String]] = [:]
    private var bases: [String: [[String]]] = [:]
    /// By commit. One without the file has none.
    private var blobs: [String: String] = [:]
    private var descendants: [String: Set<String>] = [:]

    /// The history of the commits `revisions`, less that of those among `known` that still exist.
    init(_ git: Git, of vault: Bytes32, revisions: [String], excluding known: [String] = []) throws {
        self.git = git
        paths = [git.name]
        guard !revisions.isEmpty else { return }
        try findBlobs(of: revisions)
        for tip in revisions where blobs[tip] == nil {
            paths += try git.paths(of: vault, in: tip).filter { !paths.contains($0) }
        }
        while true {
            try listCommits(revisions + known.map { "^" + $0 })
            let arrivals = listed.filter { commit in
                let before = parents[commit, default: []]
                return blobs[commit] != nil && (before.isEmpty || before.contains { blobs[$0] == nil })
            }
            let former = try git.paths(of: vault, deletedBy: arrivals).filter { !paths.contains($0) }
            guard !former.isEmpty else { break }
            paths += former
        }
        try findBases()
    }

    /// The vault as `commit` has it, under any of the names that this history shows.
    func file(in commit: String) throws -> ByteSource? {
        for path in paths { if let blob = try git.blob(path, in: commit) { return try git.content(of: blob) } }
        return nil
    }

    /// For two commits of this history.
    func commit(_ later: String, descendsFrom earlier: String) -> Bool {
        if let found = descendants[earlier] { return found.contains(later) }
        descendants[earlier] = listed.reduce(into: [earlier]) { found, commit in
            if parents[commit, default: []].contains(where: found.contains) { found.insert(commit) }
        }
        return commit(later, descendsFrom: earlier)
    }

    /// Each file is read once, and held only until the last commit that needs it.
    func walk(
        progress: (_ done: Int, _ total: Int) -> Void = { _, _ in },
        opening open: @escaping (ByteSource) throws -> Vault, _ visit: (Step) throws -> Void
    ) throws {
        let commits = listed.filter(changesFile)
        let needs = commits.map { commit in
            (bases[commit, default: []].joined() + parents[commit, default: []] + [commit]).compactMap { blobs[$0] }
        }
        var lastUse: [String: Int] = [:]
        var order: [String] = []
        for (index, needed) in needs.enumerated() {
            for blob in needed where lastUse.updateValue(index, forKey: blob) == nil { order.append(blob) }
        }
        guard !order.isEmpty else { return }
        git.fetchTogether(order)
        let reader = try GitObjects(order, variables: git.variables, folder: git.folder)
        var held: [String: Copy] = [:]
        let copy = { [blobs] (commit: String) in blobs[commit].flatMap { held[$0] } ?? .absent }
        let read = { (commit: String) in try copy(commit).vault ?? self.file(in: commit).map(open) }
        for (index, commit) in commits.enumerated() {
            progress(index, commits.count)
            for blob in needs[index] where held[blob] == nil {
                // Asking again, alone, gets git's reason.
                let source = try reader.next().map(ByteSource.init) ?? git.content(of: blob)
                held[blob] = (try? open(source)).map(Copy.open) ?? .unreadable
            }
            let starts = bases[commit, default: []].map { [git] commits in { try git.base(joining: commits, read) } }
            try visit(
                Step(
                    commit: commit, copy: copy(commit), parents: parents[commit, default: []].map(copy),
                    bases: starts, isTrivialMerge: isTrivialMerge(commit)))
            for blob in needs[index] where lastUse[blob] == index { held[blob] = nil }
        }
    }

    private func changesFile(_ commit: String) -> Bool {
        let before = parents[commit, default: []].map { blobs[$0] }
        return (before.isEmpty ? [nil] : before).contains { $0 != blobs[commit] }
    }

    private func isTrivialMerge(_ commit: String) -> Bool {
        let sides = parents[commit, default: []].map { blobs[$0] }
        let starts = bases[commit, default: []].joined().map { blobs[$0] }
        return !starts.isEmpty && sides.contains(blobs[commit])
            && sides.allSatisfy { side in side == blobs[commit] || starts.allSatisfy { $0 == side } }
    }

    private func listCommits(_ revisions: [String]) throws {
        let listing = ["rev-list", "--ignore-missing", "--topo-order", "--reverse", "--full-history", "--parents"]
        let rows = try git.lines(listing + ["--stdin", "--"] + paths, input: revisions).map(\.utf8.columns)
        listed = rows.compactMap(\.first)
        parents = Dictionary(zip(listed, rows.map { Array($0.dropFirst()) })) { first, _ in first }
        try findBlobs(of: Array(rows.joined()))
    }

    private func findBlobs(of commits: [String]) throws {
        for path in paths {
            let missing = Set(commits.filter { blobs[$0] == nil }).sorted()
            blobs.merge(try git.blobs(path, in: missing)) { first, _ in first }
        }
    }

    /// For `A...B`, `git rev-parse` prints both commits and then each base after a `^`.
    private func findBases() throws {
        let ranges = listed.filter(changesFile).flatMap { commit in
            let parents = parents[commit, default: []]
            return parents.dropFirst().map { (commit: commit, text: parents[0] + "..." + $0) }
        }
        for start in stride(from: 0, to: ranges.count, by: 500) {
            let batch = ranges[start...].prefix(500)
            var lines = try git.lines(["rev-parse"] + batch.map(\.text))[...]
            for range in batch {
                let found = lines.dropFirst(2).prefix { $0.hasPrefix("^") }.map { String($0.dropFirst()) }
                bases[range.commit, default: []].append(found)
                lines = lines.dropFirst(2 + found.count)
            }
        }
        try findBlobs(of: Array(bases.values.joined().joined()))
    }
}
