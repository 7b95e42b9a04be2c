import VaultCrypto
import VaultText

/// What one change did to one member.
struct MemberStep: Sendable {
    /// The index of its record.
    let link: Int
    let before: Member?
    let after: Member?
    /// The sections that this change created or ended, and the sections around those, whose entries changed with them.
    var reshaped: [Folder] = []

    func touches(_ folder: Folder) -> Bool {
        let earlier = before?.access.role(in: folder.bytes).map { min($0, .writer) }
        let later = after?.access.role(in: folder.bytes).map { min($0, .writer) }
        if folder.bytes.isEmpty, before?.salt != after?.salt { return true }
        return earlier != later || (later != nil && before?.key != after?.key) || reshaped.contains(folder)
    }
}

extension Roster {
    /// The record since which a section has had the same names, readers and writers. In format 1 that is the last.
    func epoch(of folder: Folder) -> Bytes32 {
        guard hasSections, let last = steps.indices.last(where: { steps[$0].touches(folder) }) else { return head }
        return links[steps[last].link].record.hash
    }

    /// Everyone who was a member at some moment of `period`, once for each access that they had. Times are the signers'
    /// claims.
    package func members(during period: ClosedRange<Timestamp>) -> [Member] {
        var present: [Member] = []
        var gone: [Member] = []
        for step in steps {
            let time = links[step.link].record.time
            guard time <= period.upperBound else { break }
            if let before = step.before {
                present.removeAll { $0.key == before.key }
                if time > period.lowerBound { gone.append(before) }
            }
            if let after = step.after { present.append(after) }
        }
        return present + gone
    }
}
