import VaultCore

extension EntryStore {
    /// Puts `tag` on, or takes it off, all that `selectors` pick, in one write. Returns how many entries changed.
    /// Protected entries stay sealed.
    package func set(tag: String, isOn: Bool, for selectors: [EntrySelector], in scope: Scope) throws -> Int {
        let tag = try Label.normalized(tag, as: "a tag")
        return try transact(in: scope) { transaction in
            try select(selectors, in: scope).map(\.entry.name).count { name in
                guard var content = try transaction.entry(name)?.current() else { throw VaultError.noEntry(name) }
                guard content.metadata.tags.contains(tag) != isOn else { return false }
                content.metadata.tags = content.metadata.tags.filter { $0 != tag } + (isOn ? [tag] : [])
                return try transaction.put(content, at: name)
            }
        }
    }
}
