import VaultCore

/// One of the versions that an entry in conflict holds.
package struct ConflictSide: Sendable {
    package enum Place: String, Sendable { case ours, theirs, other }

    package let name: EntryName
    package let place: Place
    package let number: Int
    package let version: Version
    package let change: Entry.SideChange
    /// Where a side that moved the entry seems to have put it.
    package let destination: (name: EntryName, hasChangedSince: Bool)?
}

/// One conflict that was settled. That erases nothing, so this says what is left for a person to do.
package struct Settlement: Sendable {
    package let name: EntryName
    /// The sides that were not chosen.
    package let losers: [ConflictSide]
    /// Nil where an earlier version was chosen.
    package let winner: ConflictSide?
    /// The numbers of the earlier versions that hold a value in the clear.
    package let readableVersions: [Int]
}

extension Store {
    /// The entries in conflict that `selector` picks or, without one, all of them.
    package func conflicts(_ selector: EntrySelector? = nil) throws -> [EntryName] {
        let all = try shared.vault.conflicts()
        guard let selector else { return all }
        let picked = Set(try select(selector, in: .shared).map(\.entry.name))
        return all.filter(picked.contains)
    }

    package func sides(ofConflicts names: [EntryName]) throws -> [ConflictSide] {
        let entries = try names.compactMap(shared.vault.entry)
        let destinations = try shared.vault.destinations(ofMovesIn: entries)
        return entries.flatMap { entry in
            entry.heads.enumerated().map { index, head in
                ConflictSide(
                    name: entry.name, place: index == 0 ? .ours : index == entry.headCount - 1 ? .theirs : .other,
                    number: entry.number - entry.headCount + 1 + index, version: head,
                    change: entry.change(madeBy: head),
                    destination: destinations[head.id])
            }
        }
    }

    /// Settles, in one write, those that the member may write. With none, it says why they may not.
    package func resolve(_ names: [EntryName], with resolution: Resolution) throws -> [Settlement] {
        let access = member?.access
        let own = names.filter { access?.writes($0.text.utf8) == true }
        let sides = Dictionary(grouping: try sides(ofConflicts: own), by: \.name)
        try transact { transaction in
            for name in own.isEmpty ? names : own { try transaction.resolve(name, with: resolution) }
        }
        return try own.compactMap(shared.vault.entry).map { entry in
            let isChosen = { (side: ConflictSide) in side.version.content == entry.versions.last?.content }
            let readable = entry.versions.dropLast().indices.filter { entry.versions[$0].holdsValueInTheClear }
            return Settlement(
                name: entry.name, losers: sides[entry.name, default: []].filter { !isChosen($0) },
                winner: sides[entry.name]?.first(where: isChosen),
                readableVersions: readable.map { $0 + entry.firstNumber })
        }
    }
}
