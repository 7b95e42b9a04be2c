extension Entry {
    /// What one side of a conflict did.
    package enum SideChange: String, Sendable {
        case changed, protected, removed, purged, moved
        /// It purged the value that another side still holds, and set a new one.
        case replaced
    }

    package func change(madeBy head: Version) -> SideChange {
        if head.content?.protection != nil { return .protected }
        if head.content != nil { return versionsOverruled(by: head).isEmpty ? .changed : .replaced }
        return isDeparture(head) ? .moved : isPurge(head) ? .purged : .removed
    }
}
