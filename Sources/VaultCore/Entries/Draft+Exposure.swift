extension Draft {
    /// For a draft whose newest record takes access from `member`. Returns the entries whose secret they know and may no
    /// longer read.
    ///
    /// One that only has an equal value gets a mark. Its own readers may not see the other entry, and that may be erased.
    package mutating func markSecrets(knownTo member: Member) throws -> [EntryName] {
        let roster = recipients.roster
        let isRemoved = roster.member(member.key) == nil
        let exposure = Exposure(roster) {
            $0.before?.origin == member.origin && (isRemoved || $0.link == roster.steps.last(of: member)?.link)
        }.comparingValues(in: base)
        var names: [EntryName] = []
        try base?.forEach(prefix: "") { encoded in
            guard encoded.status != .removed, case let entry = try encoded.decoded(), exposure.includes(entry) else {
                return
            }
            names.append(entry.name)
            for head in entry.heads where head.content != nil && !exposure.includes(head.rotation, under: entry.name) {
                guard let other = exposure.equalValue(to: head, of: entry) else { continue }
                var marked = try self.entry(entry.name) ?? entry
                marked.mark(secretOf: head) { exposure.rotation($0, alsoSeen: other, under: entry.name) }
                try store(marked)
            }
        }
        return names
    }
}

extension Entry {
    /// Changes the rotation of each version with the secret of `version`, so that restoring one keeps the mark.
    mutating func mark(secretOf version: Version, _ change: (Rotation) -> Rotation) {
        guard let content = version.content else { return }
        for index in versions.indices where versions[index].hasSameSecret(as: content) {
            versions[index].rotation = change(versions[index].rotation)
        }
    }
}

extension Exposure {
    /// `rotation`, for a secret that has been in `other` too.
    func rotation(_ rotation: Rotation, alsoSeen other: Whereabouts, under name: EntryName) -> Rotation {
        guard rotation.epoch != Self.carried else { return rotation }
        var whereabouts = epochs.whereabouts(of: rotation.epoch).joined(with: other)
        whereabouts.elsewhere = whereabouts.elsewhere.beyond(name)
        return Rotation(time: rotation.time, epoch: epochs.epoch(of: whereabouts))
    }
}

extension [MemberStep] {
    fileprivate func last(of member: Member) -> MemberStep? { last { $0.before?.origin == member.origin } }
}
