import VaultCore
import VaultCrypto
import VaultText

/// The commits that touched the vault, oldest first, each with the vault before and after it.
struct GitHistory {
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
        let parentIDs: [String]
        /// For a merge, where its first two parents began. There are several after merges that crossed.
        let bases: [Copy]
        /// A merge that took the only side which had changed the vault.
        let isTrivialMerge: Bool
    }

    private struct Commit {
        let id: String
        let parents: [String]
        var bases: [String] = []
        var isTrivialMerge = false
    }

    private let git: Git
    /// Where the vault is, and where it was before each `git mv`, from its folder.
    private var paths: [String]
    private var commits: [Commit] = []
    /// By commit. One without the file has none.
    private var blobs: [String: String] = [:]

    /// `revisions` are as for `git rev-list`. Those that no longer exist are passed over.
    init(_ git: Git, of vault: Bytes32, revisions: [String]) throws {
        self.git = git
        paths = [git.name]
        while true {
            try listCommits(revisions)
            let arrivals = commits.filter { commit in
                blobs[commit.id] != nil && (commit.parents.isEmpty || commit.parents.contains { blobs[$0] == nil })
            }
            let former = try git.paths(of: vault, deletedBy: arrivals.map(\.id)).filter { !paths.contains($0) }
            guard !former.isEmpty else { break }
            paths += former
        }
        commits.removeAll { commit in
            commit.parents.isEmpty
                ? blobs[commit.id] == nil : commit.parents.allSatisfy { blobs[$0] == blobs[commit.id] }
        }
        try findBases()
        for (index, commit) in commits.enumerated() where isTrivialMerge(commit) {
            commits[index] = Commit(id: commit.id, parents: commit.parents, isTrivialMerge: true)
        }
    }

    /// The vault as `revision` has it, under any of the names that these commits show.
    func file(at revision: String) throws -> ByteSource? {
        for path in paths { if let file = try git.file(path, at: revision) { return file } }
        return nil
    }

    /// Each file is read once, and held only until the last commit that needs it.
    func walk(opening open: (ByteSource) throws -> Vault, _ visit: (Step) throws -> Void) throws {
        let needs = commits.map { ($0.bases + $0.parents + [$0.id]).compactMap { blobs[$0] } }
        var lastUse: [String: Int] = [:]
        var order: [String] = []
        for (index, needed) in needs.enumerated() {
            for blob in needed where lastUse.updateValue(index, forKey: blob) == nil { order.append(blob) }
        }
        guard !order.isEmpty else { return }
        let reader = try GitObjects(order, variables: git.variables, folder: git.folder)
        var held: [String: Copy] = [:]
        for (index, commit) in commits.enumerated() {
            for blob in needs[index] where held[blob] == nil {
                held[blob] = try reader.next().flatMap { try? open(ByteSource($0)) }.map(Copy.open) ?? .unreadable
            }
            let copy = { (id: String) in blobs[id].flatMap { held[$0] } ?? .absent }
            try visit(
                Step(
                    commit: commit.id, copy: copy(commit.id), parents: commit.parents.map(copy),
                    parentIDs: commit.parents, bases: commit.bases.map(copy), isTrivialMerge: commit.isTrivialMerge))
            for blob in needs[index] where lastUse[blob] == index { held[blob] = nil }
        }
    }

    private mutating func listCommits(_ revisions: [String]) throws {
        let listing = ["rev-list", "--ignore-missing", "--topo-order", "--reverse", "--full-history", "--parents"]
        guard let rows = try git.rows(listing + revisions + ["--"] + paths) else { throw GitError.unreadableHistory }
        commits = rows.compactMap { row in row.first.map { Commit(id: $0, parents: Array(row.dropFirst())) } }
        try findBlobs(of: commits.flatMap { [$0.id] + $0.parents })
    }

    private func isTrivialMerge(_ commit: Commit) -> Bool {
        let result = blobs[commit.id]
        let sides = commit.parents.map { blobs[$0] }
        return !commit.bases.isEmpty && sides.contains(result)
            && sides.allSatisfy { side in side == result || commit.bases.allSatisfy { blobs[$0] == side } }
    }

    private mutating func findBlobs(of commits: [String]) throws {
        for path in paths {
            let ids = Array(Set(commits.filter { blobs[$0] == nil }))
            guard !ids.isEmpty else { return }
            let requests = ids.flatMap { Bytes("\($0):./\(path)\n".utf8) }
            guard let rows = try git.rows(["cat-file", "--batch-check=%(objectname)"], input: requests),
                rows.count == ids.count
            else { throw GitError.unreadableHistory }
            // An answer of several words says that the file is missing.
            for (id, row) in zip(ids, rows) where row.count == 1 { blobs[id] = row[0] }
        }
    }

    /// For `A...B`, `git rev-parse` prints both commits and then each base after a `^`.
    private mutating func findBases() throws {
        let merges = commits.indices.filter { commits[$0].parents.count > 1 }
        for start in stride(from: 0, to: merges.count, by: 500) {
            let batch = merges[start...].prefix(500)
            let ranges = batch.map { commits[$0].parents.prefix(2).joined(separator: "...") }
            guard var lines = try git.rows(["rev-parse"] + ranges)?.compactMap(\.first)[...] else {
                throw GitError.unreadableHistory
            }
            for index in batch {
                lines = lines.dropFirst(2)
                commits[index].bases = lines.prefix { $0.hasPrefix("^") }.map { String($0.dropFirst()) }
                lines = lines.dropFirst(commits[index].bases.count)
            }
        }
        try findBlobs(of: commits.flatMap(\.bases))
    }
}
