import VaultCore

/// The copies of a vault that git is merging.
struct GitSides {
    /// Where one side deleted the file, both are the side that kept it.
    let ours: Vault
    let theirs: Vault
    let base: MergeBase?

    init(_ conflict: Git.Conflict, in git: Git, opening open: (ByteSource) throws -> Vault) throws {
        guard let first = conflict.ours ?? conflict.theirs, let second = conflict.theirs ?? conflict.ours else {
            throw VaultError.unfinishedGitMerge
        }
        ours = try open(first)
        theirs = try open(second)
        let isWhole = conflict.ours != nil && conflict.theirs != nil
        base = isWhole ? try conflict.base.flatMap { try Self.base($0, for: git.operation, opening: open) } : nil
    }

    /// Nil where the base is from before this key joined, or before the file was sealed.
    static func base(
        _ source: ByteSource, for operation: MergeBase.Operation, opening open: (ByteSource) throws -> Vault
    )
        throws -> MergeBase?
    {
        guard source.size > 0 else { return nil }
        do { return MergeBase(try open(source), for: operation) } catch VaultError.locked, VaultError.notAVault {
            return nil
        }
    }

    func areMerged(in vault: Vault) throws -> Bool {
        try Merge.isFinished(in: vault, ours: ours, theirs: theirs, base: base)
    }
}
