/// Says which values someone has been able to read who no longer may.
package struct Exposure: Sendable {
    /// The epoch of a value that was exposed where it came from. Its new name would not show that.
    static let carried: UInt64 = 0

    /// The changes by which someone stopped reading something, oldest first.
    private let losses: [MemberStep]
    /// The index of each record, by the start of its hash.
    private var epochs: [UInt64: Int] = [:]

    package init(_ roster: Roster) {
        losses = roster.steps.filter { step in
            guard let before = step.before?.access else { return false }
            return step.after?.access.readsAll(of: before) != true
        }
        guard !losses.isEmpty else { return }
        for (index, link) in roster.links.enumerated() { epochs[link.record.hash.prefix] = index }
    }

    package func includes(_ entry: Entry) -> Bool {
        guard !losses.isEmpty, !entry.isTaggedNotSecret else { return false }
        return entry.heads.contains { $0.content != nil && includes($0.rotation, under: entry.name) }
    }

    func includes(_ rotation: Rotation, under name: EntryName) -> Bool {
        guard rotation.epoch != Self.carried else { return !losses.isEmpty }
        let name = name.text.utf8
        let last = losses.last { $0.before?.access.role(in: name) != nil && $0.after?.access.role(in: name) == nil }
        return last.map { epochs[rotation.epoch] ?? -1 < $0.link } ?? false
    }
}
