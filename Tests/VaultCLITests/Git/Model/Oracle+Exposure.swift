/// A member's removal, with every value that their key could read on the way to it.
struct Departure {
    let member: String
    /// The record of the roster that removed them.
    let pin: String
    let values: Set<Mark>
}

/// Whatever a removed key could read, and is still current anywhere, is marked.
extension Oracle {
    /// `files` are those of the commits that the owner had, and `said` is what `member rm` printed.
    mutating func noteDeparture(of member: String, after files: [Snapshot], giving file: Snapshot, said: String) throws
    {
        let values = files.flatMap { old in old.items.filter { old.reads($0.key, as: member) }.flatMap(\.value.kept) }
        let departure = Departure(member: member, pin: file.pin, values: Set(values))
        departures.append(departure)
        for name in file.names(holding: departure.values) {
            try require(said.contains("\n  \(name)\n"), "\(member) knows '\(name)', and member rm did not list it")
        }
        try requireMarks(in: file)
    }

    func requireMarks(in file: Snapshot) throws {
        for departure in departures where file.records.contains(departure.pin) && file.rights[departure.member] == nil {
            for name in file.names(holding: departure.values) {
                try require(file.exposed.contains(name), "\(departure.member) knows '\(name)', and it is not marked")
            }
        }
    }
}

extension Snapshot {
    /// The entries whose current value is one of `values`.
    fileprivate func names(holding values: Set<Mark>) -> [String] {
        items.filter { !values.isDisjoint(with: $0.value.heads.compactMap(\.first)) }.keys.sorted()
    }
}
