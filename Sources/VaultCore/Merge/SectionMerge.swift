/// Decides, for a vault with grants, which sections of a merge are taken as one side has them.
struct SectionMerge {
    let ours: Vault
    let theirs: Vault
    let base: MergeBase?
    /// A copy that both sides have seen, where git gives no base.
    let earlier: Vault?
    let entries: [MergedEntry]
    let closed: ClosedFolders
    /// The members after the merge.
    let roster: Roster

    /// For each section, a side's copy that needs no change. Throws unless `access` may seal all the others anew from the
    /// pages of `first`.
    func copiesToCarry(by access: Access, buildingOn first: ClosedFolders.Side) throws -> [Folder: Section] {
        let items = Dictionary(grouping: entries) { roster.layout.folder(holding: $0.name) }
        var carried: [Folder: Section] = [:]
        var blocked: [Folder] = []
        for folder in roster.layout.folders {
            let isInside = { (part: Folder) in folder.covers(part) && roster.layout.folder(holding: part) == folder }
            let usable = [first, first == .ours ? .theirs : .ours].compactMap { side -> Section? in
                guard copy(side).roster.hasSections, let section = copy(side).section(of: folder),
                    section.epoch == roster.epoch(of: folder), closed.isEnough(side, in: isInside),
                    (items[folder] ?? []).allSatisfy({ side == .ours ? $0.isOurs : $0.isTheirs }),
                    side == .ours || mayTake(theirs: section, by: access)
                else { return nil }
                return section
            }
            carried[folder] = usable.first
            let isOpen = closed.parts.allSatisfy {
                !isInside($0.folder) || copy(first).section(holding: $0.folder.bytes).isReadable
            }
            if usable.isEmpty, !access.writes(folder) || !isOpen || !closed.isEnough(first, in: isInside) {
                blocked.append(folder)
            }
        }
        guard blocked.isEmpty else {
            throw VaultError.needsWriter(folders: blocked, members: membersWhoCanFinish(carrying: carried))
        }
        return carried
    }

    private func copy(_ side: ClosedFolders.Side) -> Vault { side == .ours ? ours : theirs }

    /// A section that is older than git's base is a revert, which its writers seal anew so that others see it as later.
    /// Anyone else may take it only in a merge, whose history still shows who put it back.
    private func mayTake(theirs section: Section, by access: Access) -> Bool {
        base?.vault?.section(holding: section.folder.bytes).isLater(than: section) != true
            || (base?.operation == .merge && !access.writes(section.folder))
    }

    /// Writing the blocked folders is not enough: the rest of the merge must not stop them in turn.
    private func membersWhoCanFinish(carrying carried: [Folder: Section]) -> [String] {
        let copies = [ours, theirs, base?.vault ?? earlier].compactMap { $0 }
        let able = roster.members.filter { member in
            let accesses = copies.compactMap { $0.roster.member(member.key)?.access }
            guard member.role >= .writer, accesses.count == copies.count else { return false }
            return roster.layout.folders.allSatisfy { folder in
                if member.access.writes(folder), accesses.allSatisfy({ $0.reads(folder) }) { return true }
                // Whoever takes over a rebase has to apply its other commits too, which may be in any folder.
                return base?.operation != .rebase && carried[folder].map(isPlainlyNewest) == true
            }
        }
        return (able.isEmpty ? roster.members.filter { $0.role == .owner } : able).map(\.name)
    }

    /// Whether it takes no key to see that `section` has all that both sides have.
    private func isPlainlyNewest(_ section: Section) -> Bool {
        let start = (base?.vault ?? earlier)?.section(holding: section.folder.bytes)
        return [ours, theirs].map { $0.section(holding: section.folder.bytes) }.allSatisfy { copy in
            if copy.digest == section.digest { return true }
            guard let start else { return (try? section.descends(from: copy)) == true }
            return copy.digest == start.digest && section.isLater(than: start)
        }
    }
}
