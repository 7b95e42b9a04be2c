import VaultCore
import VaultCrypto

extension Git {
    /// Without the driver, git cannot join several bases and falls back on an older commit, against which a change that one
    /// side took back would be lost. So they are joined here. Nil where there is just one, or the key cannot join them.
    func joinedBase(
        of commits: [String], at path: String, key: any MemberKey, opening open: @escaping (ByteSource) throws -> Vault
    ) throws -> MergeBase? {
        guard case let found = try bases(of: commits), found.count > 1 else { return nil }
        do {
            let joined = try base(joining: found) { try blob(path, in: $0).map(content).map(open) }
            return try joined.vault(signedWith: key).map { MergeBase($0, for: .merge) }
        } catch is VaultError { return nil }
    }

    /// `commits` are in the order in which git lists bases, and it joins the last first.
    func base(joining commits: [String], _ read: @escaping (String) throws -> Vault?) throws -> GitBase {
        let copies = try commits.reversed().compactMap { id in try read(id).map { (commit: id, vault: $0) } }
        return GitBase(copies.map(\.vault)) {
            try base(joining: bases(of: copies[...$0].reversed().map(\.commit)), read)
        }
    }

    private func bases(of commits: [String]) throws -> [String] {
        try ask(["merge-base", "--all"] + commits)?.utf8.columns ?? []
    }
}
