import VaultCrypto

/// What git merges two commits over. After merges that crossed there are several `copies`, and git joins each with those
/// before it, over their own base.
package final class GitBase {
    let copies: [Vault]
    private let findBase: (_ index: Int) throws -> GitBase
    private var found: [Int: Result<GitBase, any Error>] = [:]

    package init(_ copies: [Vault], findingBase: @escaping (_ index: Int) throws -> GitBase) {
        (self.copies, findBase) = (copies, findingBase)
    }

    /// The whole join, which only a writer can make.
    package func vault(signedWith key: any MemberKey) throws -> Vault? {
        try copies.indices.reduce(nil) { joined, index in
            guard let joined, case let next = copies[index] else { return copies[index] }
            let start = try base(at: index).vault(signedWith: key).map { MergeBase($0, for: .merge, joinsBases: true) }
            return try Merge(ours: joined, theirs: next, base: start, keys: [key], time: next.time).vault
        }
    }

    /// One name of that join, which any reader can make. Unknown where the key does not open the name.
    func entry(_ name: EntryName) throws -> EntryMerge.Base {
        guard let first = copies.first, copies.allSatisfy({ $0.reads(name.text) }) else { return .unknown }
        var joined = try first.entry(name)
        for index in copies.indices.dropFirst() {
            guard case let next = try copies[index].entry(name), next != joined else { continue }
            var start = EntryMerge.Base.unknown
            // As for the driver, history settles it where the key is newer than that base.
            do { start = try base(at: index).entry(name) } catch VaultError.locked {}
            joined = EntryMerge(ours: joined, theirs: next, base: start).asJoinOfBases(over: start)
        }
        return .git(joined)
    }

    private func base(at index: Int) throws -> GitBase {
        let base = found[index] ?? Result { try findBase(index) }
        found[index] = base
        return try base.get()
    }
}
