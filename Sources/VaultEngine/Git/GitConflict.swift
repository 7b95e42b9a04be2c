import VaultCore
import VaultCrypto
import VaultSystem

extension Git {
    /// The vault's blobs in the index by stage, which is none where git does not track it. Stage 0 is a merged file. In a
    /// conflict, 1 is the base, 2 ours and 3 theirs.
    func stages() throws -> [String: String] {
        let rows = try run(["ls-files", "--stage", "-z", "--", name]).split(separator: .nul).map(\.columns)
        return Dictionary(rows.filter { $0.count > 2 }.map { ($0[2], $0[1]) }) { first, _ in first }
    }

    /// What git is in the middle of and, in a rebase, the folder for notes that git deletes at its end.
    func operation() throws -> (kind: MergeBase.Operation, rebaseFolder: String?) {
        guard commitsBeingMerged.isEmpty else { return (.merge, nil) }
        let paths = try ownPaths(["MERGE_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply"])
        if paths.prefix(2).contains(where: Path.exists) { return (.merge, nil) }
        return paths.suffix(2).first(where: Path.exists).map { (.rebase, $0) } ?? (.pick, nil)
    }

    package var isUnmerged: Bool { !variables.turnsGitOff && (try? stages())?.keys.contains { $0 != "0" } == true }

    /// Tells git that its conflict is settled, so call it only once both sides are merged in. False if it refused.
    package func stage() -> Bool { (try? run(["add", "--", name])) != nil }
}

/// The copies of a vault that git has stopped merging.
struct GitConflict {
    /// Where one side deleted the file, both are the side that kept it.
    let ours: Vault
    let theirs: Vault
    let base: MergeBase?
    let isDeletedOnOneSide: Bool

    /// Nil where `stages` show no conflict.
    init?(
        _ stages: [String: String], in git: Git, key: any MemberKey,
        opening open: @escaping (ByteSource) throws -> Vault
    ) throws {
        guard stages.keys.contains(where: { $0 != "0" }) else { return nil }
        guard let first = stages["2"] ?? stages["3"] else { throw VaultError.unfinishedGitMerge }
        isDeletedOnOneSide = stages["2"] == nil || stages["3"] == nil
        ours = try open(git.content(of: first))
        theirs = try open(git.content(of: stages["3"] ?? first))
        let start = isDeletedOnOneSide ? nil : try stages["1"].map(git.content)
        base = try start.flatMap { start in
            let joined = try git.commit("MERGE_HEAD").flatMap {
                try git.joinedBase(of: ["HEAD", $0], at: git.name, key: key, opening: open)
            }
            return try joined ?? MergeBase(start, for: git.operation().kind, opening: open)
        }
    }

    func isMerged(in vault: Vault) throws -> Bool {
        try Merge.isFinished(in: vault, ours: ours, theirs: theirs, base: base)
    }
}

extension MergeBase {
    /// Nil where both sides added the file, or sealed one that was plain.
    init?(_ source: ByteSource, for operation: Operation, opening open: (ByteSource) throws -> Vault) throws {
        do { self.init(try open(source), for: operation) } catch VaultError.notAVault {
            return nil
        } catch VaultError.locked {
            self.init(nil, for: operation)
        }
    }
}
