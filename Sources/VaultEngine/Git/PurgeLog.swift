import VaultCore

/// The purges that this machine has made or seen, so that it can do them again when git undoes one. Names are secret, so
/// they lie in a small vault beside the member's local entries.
final class PurgeLog {
    private let copy: LocalCopy
    /// Those that could not be stored count for this command all the same.
    private var unsaved: [Purge] = []

    init(beside shared: SharedCopy) { copy = LocalCopy(beside: shared, suffix: "purges") }

    func all() throws -> [Purge] {
        var purges = unsaved
        copy.refresh()
        try copy.current()?.forEach(prefix: "") { purges.append(Purge(recorded: try $0.decoded())) }
        return purges
    }

    func add(_ purges: [Purge]) {
        guard !purges.isEmpty else { return }
        do {
            try copy.write {
                var draft = try copy.draft()
                for purge in purges {
                    let earlier = try draft.entry(purge.entry.name)
                    let joined = earlier.map { Purge(recorded: $0).joined(with: purge) } ?? purge
                    if joined.entry != earlier { try draft.store(joined.entry) }
                }
                return draft.hasChanges ? Revision(vault: try copy.seal(draft), key: draft.key) : nil
            }
        } catch { unsaved += purges }
    }
}
