import VaultCore
import VaultSystem
import VaultText

/// Clears the conflicts that a host's merge button has over vault files, by pushing a merge of the base to each branch.
package struct BranchUpdater {
    package enum Outcome: Sendable {
        /// It merges as it is, or shares no history with the base.
        case needsNothing
        /// With the merge's warnings. In a dry run nothing was pushed.
        case updated([MergeSummary])
        case left(Obstacle)
    }

    package enum Obstacle: Error, Sendable {
        case otherFiles([String])
        case entries([EntryName], path: String)
        case needsConsent(path: String)
        /// The branch's file is no copy that this key can merge.
        case onlyOthersCan(any Error)
        /// There is no key for the base's file, or the remote refused the push.
        case failed(any Error)
    }

    package let base: String
    private let remote: GitRemote
    private let setup: Setup

    /// `base` is a branch of `remote`, or nil for its HEAD.
    package init(_ setup: Setup, remote name: String, base: String?) throws {
        self.setup = setup
        remote = try GitRemote(name, in: Path.workingFolder(), setup)
        guard let wanted = base ?? remote.head else { throw GitError.noSuchBranch("HEAD", remote: name) }
        self.base = try remote.branch(wanted)
    }

    /// Fetches the branches that `names` pick or, with none, all but the base.
    package func fetch(_ names: [String]) throws -> [String] {
        let branches = try names.isEmpty ? remote.tips.keys.sorted() : names.map(remote.branch)
        try remote.fetch(branches + [base])
        return branches.filter { $0 != base }
    }

    package func update(_ branch: String, dryRun: Bool) -> Outcome {
        do {
            guard let merge = try remote.tryMerge(base, into: branch), !merge.conflicts.isEmpty else {
                return .needsNothing
            }
            let others = try merge.conflicts.filter { try !holdVaults($0.value) }.keys.sorted()
            guard others.isEmpty else { return .left(.otherFiles(others)) }
            let results = try merge.conflicts.keys.sorted().map {
                (path: $0, result: try mergeVault(at: $0, in: merge))
            }
            if !dryRun {
                let files = Dictionary(uniqueKeysWithValues: results.map { ($0.path, $0.result.vault.file.source) })
                try remote.push(merge, settledBy: files, to: branch, message: "Merge branch '\(base)' into \(branch)")
            }
            return .updated(results.map { MergeSummary($0.result) })
        } catch { return .left(error as? Obstacle ?? .failed(error)) }
    }

    private func holdVaults(_ conflict: GitRemote.Conflict) throws -> Bool {
        try conflict.isRegularOnBothSides
            && ["2", "3"].compactMap { conflict.blobs[$0] }.allSatisfy {
                try VaultFile.isSealed(remote.git.content(of: $0).readAll())
            }
    }

    /// The base's copy is the one that is judged, as a driver judges its own. The branch's must be a copy of that vault.
    private func mergeVault(at path: String, in merge: GitRemote.TriedMerge) throws -> Merge {
        let scratch = try remote.scratchPath("update.vault")
        defer { try? Path.remove(scratch) }
        try VaultFile(scratch).create(remote.git.content(of: merge.conflicts[path]?.blobs["3"] ?? ""))
        let merger = try Merger(setup.forDriver(on: scratch))
        do { return try self.merge(path, in: merge, with: merger) } catch let error as VaultError {
            throw Obstacle.onlyOthersCan(error)
        }
    }

    private func merge(_ path: String, in merge: GitRemote.TriedMerge, with merger: Merger) throws -> Merge {
        let blobs = merge.conflicts[path]?.blobs ?? [:]
        let open = { (source: ByteSource) in try merger.open(source, mayAsk: false) }
        let (ours, theirs) = (try open(remote.git.content(of: blobs["2"] ?? "")), merger.shared.vault)
        let start =
            try remote.git.joinedBase(of: merge.parents, at: path, key: merger.shared.key, opening: open)
            ?? blobs["1"].flatMap { try MergeBase(remote.git.content(of: $0), for: .merge, opening: open) }
        let result = try merger.merged(ours, theirs, base: start)
        // Closing a fork can drop members, and a base that the key does not open can hide a revert. A person should see both.
        let hasOneSidesMembers = [ours, theirs].contains { $0.roster.head == result.vault.roster.head }
        guard !result.needsConsent, hasOneSidesMembers, result.closedInBase.isEmpty,
            try merger.shared.opened.pins().allSatisfy(result.vault.roster.contains)
        else { throw Obstacle.needsConsent(path: path) }
        let conflicts = try result.vault.conflicts()
        guard conflicts.isEmpty else { throw Obstacle.entries(conflicts, path: path) }
        return result
    }
}
