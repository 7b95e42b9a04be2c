import VaultCore
import VaultCrypto

extension Git {
    /// After merges that crossed, two commits have several bases. Git joins those with the driver or, lacking it, falls back on
    /// an older commit, against which a change that one side took back would be lost. So they are joined here, in memory.
    /// Nil where there is just one, or where the key cannot join them.
    func joinedBase(
        of commits: [String], at path: String, key: any MemberKey, opening open: (ByteSource) throws -> Vault
    ) throws -> MergeBase? {
        func bases(of commits: [String]) throws -> [String] {
            try ask(["merge-base", "--all"] + commits)?.utf8.columns.reversed() ?? []
        }
        func joined(_ commits: [String]) throws -> Vault? {
            var result: Vault?
            for (index, commit) in commits.enumerated() {
                guard let next = try blob(path, in: commit).map({ try open(content(of: $0)) }) else { continue }
                result =
                    try result.map { earlier in
                        let start = try joined(bases(of: [commit] + commits[..<index])).map {
                            MergeBase($0, for: .merge, joinsBases: true)
                        }
                        return try Merge(ours: earlier, theirs: next, base: start, keys: [key], time: next.time).vault
                    } ?? next
            }
            return result
        }
        guard case let found = try bases(of: commits), found.count > 1 else { return nil }
        do { return try joined(found).map { MergeBase($0, for: .merge) } } catch is VaultError { return nil }
    }
}
