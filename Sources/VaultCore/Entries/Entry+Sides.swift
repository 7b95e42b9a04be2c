extension Entry {
    /// What one side of a conflict did.
    package enum SideChange: String, Sendable { case changed, protected, removed, purged, moved }

    package func change(madeBy head: Version) -> SideChange {
        if let content = head.content { return content.protection == nil ? .changed : .protected }
        return isDeparture(head) ? .moved : isPurge(head) ? .purged : .removed
    }
}
