/// A member's removal, with every value that their key could read on the way to it.
struct Departure {
    let member: String
    /// What `member rm` wrote.
    let file: Snapshot
    let values: Set<Mark>
}

/// Whatever a removed key could read, and is still current anywhere, is marked.
extension Oracle {
    /// `files` are those of the commits that the owner had, and `said` is what `member rm` printed.
    mutating func noteDeparture(of member: String, after files: [Snapshot], giving file: Snapshot, said: String) throws
    {
        let values = files.flatMap { old in old.items.filter { old.reads($0.key, as: member) }.flatMap(\.value.kept) }
        let departure = Departure(member: member, file: file, values: Set(values))
        departures.append(departure)
        for name in file.names(holding: departure.values) {
            try require(said.contains("\n  \(name)\n"), "\(member) knows '\(name)', and member rm did not list it")
        }
        try requireMarks(in: file, after: [file])
    }

    /// `earlier` are the files that this one descends from. A branch that has only taken over the removal cannot know where
    /// its values went on other branches.
    func requireMarks(in file: Snapshot, after earlier: [Snapshot]) throws {
        for departure in departures
        where earlier.contains(where: { $0.bytes == departure.file.bytes }) && file.rights[departure.member] == nil {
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
