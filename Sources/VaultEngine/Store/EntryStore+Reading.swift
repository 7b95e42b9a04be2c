import VaultCore

package struct FoundEntry: Sendable {
    package let entry: Entry
    package let scope: Scope
}

extension EntryStore {
    /// The entry, even if it is removed or in conflict. Without a scope, a local entry hides the shared one.
    package func find(_ name: EntryName, in scope: Scope? = nil) throws -> FoundEntry? {
        let own = scope == .shared ? nil : try copy(.local).current()?.entry(name)
        if scope != .local, own?.status ?? .removed == .removed, let shared = try copy(.shared).current()?.entry(name) {
            return FoundEntry(entry: shared, scope: .shared)
        }
        return own.map { FoundEntry(entry: $0, scope: .local) }
    }

    /// True for an entry in conflict too.
    package func contains(_ name: EntryName, in scope: Scope? = nil) throws -> Bool {
        try find(name, in: scope)?.entry.status ?? .removed != .removed
    }

    /// What the entry holds or, with `version`, held, in the clear. A protected entry's passphrase is asked for.
    /// Without a scope, it tells of a local entry that takes the place of a shared one.
    package func content(_ name: EntryName, version: Int? = nil, in scope: Scope? = nil) throws -> Content {
        guard let found = try find(name, in: scope), case let entry = found.entry else {
            throw VaultError.noEntry(name)
        }
        if scope == nil, found.scope == .local, entry.status != .removed { tellOfReplacements(by: [name]) }
        guard let content = try version.map({ entry.version($0)?.content }) ?? entry.current() else {
            throw version.map { VaultError.noVersion($0, of: name) } ?? .noEntry(name)
        }
        return try unprotected(content, of: name)
    }

    /// Tells which of these local entries hide a shared one. What the member cannot read, they do not replace.
    package func tellOfReplacements(by localNames: [EntryName]) {
        let hiding = localNames.filter { (try? contains($0, in: .shared)) == true }
        if !hiding.isEmpty { notifier.tell(.replacedByLocal(hiding)) }
    }

    /// `content` in the clear. A protected entry's passphrase is asked for.
    package func unprotected(_ content: Content, of name: EntryName) throws -> Content {
        try protection.open(content, of: name)
    }

    /// The names that start with `prefix` and are not removed, in byte order.
    package func names(prefix: String = "", in scope: Scope? = nil) throws -> [EntryName] {
        var names: [EntryName] = []
        try forEach(prefix: prefix, in: scope) { entry, _ in names.append(try entry.name()) }
        return names
    }

    /// The entries that start with `prefix` and are not removed, in byte order. Protected ones stay sealed.
    package func entries(prefix: String = "", in scope: Scope? = nil) throws -> [FoundEntry] {
        var found: [FoundEntry] = []
        try forEach(prefix: prefix, in: scope) { found.append(FoundEntry(entry: try $0.decoded(), scope: $1)) }
        return found
    }

    /// The entries that `selector` picks, of which there must be one. None is removed, and protected ones stay sealed.
    package func select(_ selector: EntrySelector, in scope: Scope? = nil) throws -> [FoundEntry] {
        switch selector {
        case .name(let text):
            let name = try EntryName(text)
            if let found = try find(name, in: scope), found.entry.status != .removed { return [found] }
            throw try contains(name, in: .local) ? VaultError.onlyLocal(name) : .noEntry(name)
        case .folder(let prefix):
            try requireReading(prefix, in: scope)
            let found = try entries(prefix: prefix, in: scope)
            guard !found.isEmpty else { throw VaultError.emptyFolder(prefix) }
            return found
        case .topLevel:
            try requireReading("", in: scope)
            var found: [FoundEntry] = []
            try forEach(in: scope) { entry, scope in
                guard try !entry.name().text.utf8.contains(.slash) else { return }
                found.append(FoundEntry(entry: try entry.decoded(), scope: scope))
            }
            guard !found.isEmpty else { throw VaultError.emptyFolder("/") }
            return found
        }
    }

    /// Fails unless the member's grants cover all of the folder. A part of one must not pass for the whole.
    func requireReading(_ prefix: String, in scope: Scope?) throws {
        if scope != .local { try copy(.shared).current()?.requireReading(prefix) }
    }

    /// Fails where `prefix` names a folder of which the member can see nothing at all.
    package func requireListing(_ prefix: String, in scope: Scope?) throws {
        guard scope != .local, prefix.utf8.contains(.slash),
            try copy(.shared).current()?.readsAny(under: prefix) == false,
            try names(prefix: prefix, in: .local).isEmpty
        else { return }
        throw VaultError.outsideGrants(prefix)
    }

    /// What any of `selectors` picks or, without one, everything. Each entry comes once, in byte order.
    package func select(_ selectors: [EntrySelector], in scope: Scope? = nil) throws -> [FoundEntry] {
        guard !selectors.isEmpty else { return try entries(in: scope) }
        var found: [EntryName: FoundEntry] = [:]
        for selector in selectors {
            for one in try select(selector, in: scope) { found[one.entry.name] = one }
        }
        return found.values.sorted { $0.entry.name < $1.entry.name }
    }

    /// As `entries`, one at a time and not decoded. `prefix` must be in NFC.
    package func forEach(prefix: String = "", in scope: Scope? = nil, _ visit: (EncodedEntry, Scope) throws -> Void)
        throws
    {
        var own: ArraySlice<EncodedEntry> = []
        if scope != .shared {
            try copy(.local).current()?.forEach(prefix: prefix) { if $0.status != .removed { own.append($0) } }
        }
        if scope != .local {
            try copy(.shared).current()?.forEach(prefix: prefix) { entry in
                var isHidden = false
                while let next = own.first, !entry.precedes(next) {
                    isHidden = !next.precedes(entry)
                    try visit(own.removeFirst(), .local)
                }
                if !isHidden, entry.status != .removed { try visit(entry, .shared) }
            }
        }
        for entry in own { try visit(entry, .local) }
    }
}
