extension Draft {
    /// For a draft whose newest record takes access from `member`. Returns the entries whose secret they know and may no
    /// longer read.
    ///
    /// One that only has an equal value gets a mark. Its own readers may not see the other entry, and that may be erased.
    package mutating func markSecrets(knownTo member: Member, alsoFrom past: PastReading) throws -> [EntryName] {
        let roster = recipients.roster
        let isRemoved = roster.member(member.key) == nil
        let exposure = Exposure(roster) {
            $0.before?.origin == member.origin && (isRemoved || $0.link == roster.steps.last(of: member)?.link)
        }.comparingValues(in: base, and: past)
        var names: [EntryName] = []
        try base?.forEach(prefix: "") { encoded in
            guard encoded.status != .removed, case let entry = try encoded.decoded(), exposure.includes(entry) else {
                return
            }
            names.append(entry.name)
            for head in entry.heads where head.content != nil && !exposure.includes(head.rotation, under: entry.name) {
                guard let other = exposure.equalValue(to: head, of: entry) else { continue }
                var marked = try self.entry(entry.name) ?? entry
                marked.mark(secretOf: head) {
                    let rotation = exposure.rotation($0, alsoSeen: other, under: entry.name)
                    // They may have read it by a grant that only another branch has.
                    return exposure.includes(rotation, under: entry.name)
                        ? rotation : Rotation(time: $0.time, epoch: Exposure.carried)
                }
                try store(marked)
            }
        }
        return names
    }
}

extension [MemberStep] {
    fileprivate func last(of member: Member) -> MemberStep? { last { $0.before?.origin == member.origin } }
}
