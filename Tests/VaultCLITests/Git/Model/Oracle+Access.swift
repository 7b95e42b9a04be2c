import VaultCore

extension Oracle {
    /// Every key that has ever been a member's is tried on every section, whatever the roster says.
    func requireExactReaders(of file: Snapshot) throws {
        for (name, key) in keys.sorted(by: { $0.key < $1.key }) {
            try require(file.opens(with: key) == (file.rights[name] != nil), "the file's slots are wrong about \(name)")
            for area in Area.all where file.hasSections {
                try require(
                    file.opens(area, with: key) == file.reads(area, as: name),
                    "the slots of '\(area)' are wrong about \(name)")
            }
        }
    }

    /// `records` are those of the newest members that the writer's machine knows.
    func requireShutOut(by writer: Person, knowing records: Set<String>, of file: Snapshot) throws {
        for name in writer.knownRemovals.subtracting(writer.waivedRemovals).sorted()
        where revocations[name, default: []].contains(where: {
            $0.file.rights[name] == nil && $0.file.rights[writer.name] != nil && hasSay($0, in: file)
        }) {
            try require(keys[name].map(file.opens) != true, "the removed key of \(name) opens a later write")
        }
        for lost in writer.knownNarrowings.subtracting(writer.waivedNarrowings)
        where lost.member != writer.name && file.records.union(records).isDisjoint(with: widenings[lost] ?? [])
            && revocations[lost.member, default: []].contains(where: { $0.file.pin == lost.pin && hasSay($0, in: file) }
            )
        {
            try require(
                keys[lost.member].map { file.opens(lost.area, with: $0) } != true,
                "the narrowed key of \(lost.member) opens '\(lost.area)' in a later write")
        }
    }

    /// False for a change on the other side of a fork, by an owner whom this side has demoted. Otherwise someone who was
    /// thrown out could still throw out everybody else.
    private func hasSay(_ change: (owner: String, file: Snapshot), in file: Snapshot) -> Bool {
        file.records.contains(change.file.pin)
            || demotions[change.owner, default: []].isDisjoint(with: file.records.subtracting(change.file.records))
    }

    /// Only an owner who builds on a narrowing can take it back.
    mutating func noteChange(of member: String, in ledger: inout Ledger, to after: Snapshot) {
        for lost in widenings.keys
        where lost.member == member && after.records.contains(lost.pin) && after.reads(lost.area, as: member) {
            widenings[lost]?.insert(after.pin)
        }
        for area in Area.all where ledger.file.reads(area, as: member) && !after.reads(area, as: member) {
            let lost = Narrowing(member: member, area: area, pin: after.pin)
            ledger.narrowings.insert(lost)
            widenings[lost] = []
        }
    }

    func requireNamed(
        gainingIn after: Snapshot, over old: Snapshot, said: String, isMeant: (_ member: String, Area) -> Bool
    ) throws {
        for name in after.rights.keys.sorted() {
            for area in Area.all where after.level(of: name, in: area) > old.level(of: name, in: area) {
                try require(
                    isMeant(name, area) || said.contains("'\(name)'") || said.contains("  member \(name)\n"),
                    "\(name) gained access, and nobody was told")
            }
        }
    }
}
