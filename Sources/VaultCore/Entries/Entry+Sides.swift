extension Entry {
    /// What one side of a conflict did.
    package enum SideChange: String, Sendable {
        case changed, protected, removed, purged, moved
        /// It purged the entry, and set a new value.
        case replaced
    }

    package func change(madeBy head: Version) -> SideChange {
        if head.content?.protection != nil { return .protected }
        guard head.content != nil else { return isDeparture(head) ? .moved : isPurge(head) ? .purged : .removed }
        let graph = VersionGraph(Dictionary(uniqueKeysWithValues: versions.map { ($0.id, $0) }))
        let others = graph.ancestry(of: heads.map(\.id).filter { $0 != head.id })
        let own = graph.ancestry(of: [head.id]).subtracting(others)
        return versions.contains { own.contains($0.id) && isPurge($0) } ? .replaced : .changed
    }
}
