/// Who can finish a merge that stopped at some sections.
struct Finishers {
    let ours: Vault
    let theirs: Vault
    let base: Vault?
    /// The members after the merge.
    let roster: Roster
    /// Whoever takes over a rebase has to apply its other commits too, which may be in any folder.
    let isRebase: Bool

    /// Writing the blocked folders is not enough: the rest of the merge must not stop them in turn. `carried` are the
    /// sections that needed no change.
    func names(carried: [Folder: Section]) -> [String] {
        let copies = [ours, theirs] + (base.map { [$0] } ?? [])
        let able = roster.members.filter { member in
            let accesses = copies.compactMap { $0.roster.member(member.key)?.access }
            guard member.role >= .writer, accesses.count == copies.count else { return false }
            return roster.layout.folders.allSatisfy { folder in
                if member.access.writes(folder), accesses.allSatisfy({ $0.reads(folder) }) { return true }
                return !isRebase && carried[folder].map(isPlainlyNewest) == true
            }
        }
        return (able.isEmpty ? roster.members.filter { $0.role == .owner } : able).map(\.name)
    }

    /// Whether it takes no key to see that `section` has all that both sides have.
    private func isPlainlyNewest(_ section: Section) -> Bool {
        let start = base?.section(holding: section.folder.bytes)
        return [ours, theirs].map { $0.section(holding: section.folder.bytes) }.allSatisfy { copy in
            if copy.digest == section.digest { return true }
            guard let start else { return (try? section.descends(from: copy)) == true }
            return copy.digest == start.digest && section.isLater(than: start)
        }
    }
}
