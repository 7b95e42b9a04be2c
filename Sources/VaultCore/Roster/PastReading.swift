/// The values that one member could read in other copies of the vault, such as git's commits. The vault itself forgets a
/// value that was reverted, or that aged out of history.
package struct PastReading {
    /// By the hash of a value.
    private(set) var names: [Int: Set<EntryName>] = [:]
    private let member: Member

    package init(by member: Member) { self.member = member }

    /// `earlier` is a copy that was taken in before, which saves going through what both have.
    package mutating func takeIn(_ vault: Vault, after earlier: Vault?) throws {
        guard let access = access(in: vault) else { return }
        let known = earlier.flatMap { self.access(in: $0)?.readsAll(of: access) == true ? $0 : nil }
        for pair in try Difference(known, vault).pairs where access.role(in: pair.name.text.utf8) != nil {
            for hash in pair.right?.versions.flatMap(\.valueHashes) ?? [] { names[hash, default: []].insert(pair.name) }
        }
    }

    private func access(in vault: Vault) -> Access? {
        vault.roster.members.first { $0.origin == member.origin }?.access
    }
}
