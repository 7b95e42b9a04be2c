import VaultCore

/// The entries that `rm` was asked for, as they were when the user was shown how many.
package struct Removal {
    fileprivate let named: Set<EntryName>
    fileprivate let inFolders: Set<EntryName>
    fileprivate let scope: Scope
    fileprivate let purges: Bool
    fileprivate let ignoresMissing: Bool

    package var count: Int { named.union(inFolders).count }
    /// Some entries were not named one by one.
    package var needsConsent: Bool { !inFolders.isEmpty }
}

/// A move would erase earlier values, and nobody has agreed to that.
package struct MoveErasesHistory: Error, Sendable {
    package let first: EntryName
    package let entries: Int
    package let values: Int
}

extension EntryStore {
    /// Creates or changes one entry. `edit` gets its current content in the clear, or nil, and may run more than once.
    /// Returns false if nothing changed.
    @discardableResult
    package func put(
        _ name: EntryName, in scope: Scope, protection: ProtectionChange = .keep, _ edit: (Content?) throws -> Content
    ) throws -> Bool {
        try transact(in: scope) { try $0.put(edit($0.content(name)), at: name, protection: protection) }
    }

    /// Without selectors, takes every entry.
    package func planRemoval(of selectors: [EntrySelector], in scope: Scope, purge: Bool, ignoringMissing: Bool) throws
        -> Removal
    {
        var named = Set<EntryName>()
        var inFolders = Set(selectors.isEmpty ? try removable(under: "", in: scope, purge: purge) : [])
        for selector in selectors {
            guard let prefix = try selector.folderToChange() else {
                named.insert(try selector.name())
                continue
            }
            try requireReading(prefix, in: scope)
            let names = try removable(under: prefix, in: scope, purge: purge)
            guard !names.isEmpty || ignoringMissing else { throw VaultError.emptyFolder(prefix) }
            inFolders.formUnion(names)
        }
        for name in named.sorted() where scope == .shared && !ignoringMissing {
            if try !contains(name, in: .shared), try contains(name, in: .local) { throw VaultError.onlyLocal(name) }
        }
        return Removal(
            named: named, inFolders: inFolders, scope: scope, purges: purge, ignoresMissing: ignoringMissing)
    }

    /// Removes all of the entries or none, and returns how many there were. Removing a folder settles its conflicts.
    package func remove(_ plan: Removal) throws -> Int {
        try transact(in: plan.scope) { transaction in
            try plan.named.union(plan.inFolders).sorted().count { name in
                let isRemoved = try transaction.remove(
                    name, purge: plan.purges, settling: plan.inFolders.contains(name))
                guard isRemoved || plan.ignoresMissing || !plan.named.contains(name) else {
                    throw VaultError.noEntry(name)
                }
                return isRemoved
            }
        }
    }

    /// Copies or moves an entry or a folder, and returns how many entries that was. A move that would leave earlier values
    /// behind takes `mayErase`.
    package func transfer(
        _ source: EntrySelector, to target: EntrySelector, in scope: Scope, moving: Bool, mayErase: Bool = false
    ) throws -> Int {
        let folder = target == .topLevel ? "" : try target.folderToChange()
        return try transact(in: scope) { transaction in
            var pairs: [(from: EntryName, to: EntryName)] = []
            if let prefix = try source.folderToChange() {
                let start = try folder ?? target.name().text + "/"
                pairs = try transaction.names(prefix: prefix).map {
                    ($0, try EntryName(start + ($0.part(after: prefix) ?? "")))
                }
                guard !pairs.isEmpty else { throw VaultError.emptyFolder(prefix) }
            } else {
                let name = try source.name()
                pairs = [(name, try folder.map { try EntryName($0 + name.lastPart) } ?? target.name())]
            }
            let kept = moving && !mayErase ? try transaction.histories(of: pairs) : []
            try transaction.transfer(pairs, moving: moving)
            let lost = try kept.map {
                (
                    name: $0.entry.name,
                    count: $0.entry.valueCount(lackingIn: try transaction.entry($0.heir)?.versions ?? [])
                )
            }
            if let first = lost.first(where: { $0.count > 0 }) {
                throw MoveErasesHistory(
                    first: first.name, entries: lost.count { $0.count > 0 }, values: lost.reduce(0) { $0 + $1.count })
            }
            return pairs.count
        }
    }

    /// The entries that keep an earlier value, removed ones too, among those that `selectors` pick or, without one, all.
    package func entriesWithHistory(_ selectors: [EntrySelector], in scope: Scope) throws -> [EntryName] {
        var names = Set<EntryName>()
        let collect = { (prefix: String) in
            try self.copy(scope).current()?.forEach(prefix: prefix) { encoded in
                if case let entry = try encoded.decoded(), entry.earlierValueCount > 0 { names.insert(entry.name) }
            }
        }
        if selectors.isEmpty { try collect("") }
        for selector in selectors {
            if let prefix = try selector.folderToChange() {
                try requireReading(prefix, in: scope)
                try collect(prefix)
            } else {
                let name = try selector.name()
                guard let entry = try find(name, in: scope)?.entry else { throw VaultError.noEntry(name) }
                if entry.earlierValueCount > 0 { names.insert(name) }
            }
        }
        return names.sorted()
    }

    /// A purge also takes removed entries that still keep a value.
    private func removable(under prefix: String, in scope: Scope, purge: Bool) throws -> [EntryName] {
        var names: [EntryName] = []
        try copy(scope).current()?.forEach(prefix: prefix) { entry in
            guard try entry.status != .removed || (purge && entry.decoded().keepsAValue) else { return }
            names.append(try entry.name())
        }
        return names
    }
}

extension Transaction {
    /// The entries with earlier values that a move touches, each with the name that is to hold those afterwards.
    fileprivate mutating func histories(of pairs: [(from: EntryName, to: EntryName)]) throws -> [(
        entry: Entry, heir: EntryName
    )] {
        let sources = Set(pairs.map(\.from))
        return try pairs.flatMap { from, to in
            try ([from] + (sources.contains(to) ? [] : [to])).compactMap { try entry($0) }
                .filter { $0.earlierValueCount > 0 }.map { ($0, to) }
        }
    }
}

extension EntrySelector {
    /// A lone `/` is refused: it is what `"$FOLDER/"` becomes when the variable is unset.
    fileprivate func folderToChange() throws -> String? {
        switch self {
        case .name: nil
        case .folder(let prefix): prefix
        case .topLevel: throw VaultError.invalid(.name("an entry name", rule: "cannot be empty"))
        }
    }

    fileprivate func name() throws -> EntryName {
        switch self {
        case .name(let text), .folder(let text): try EntryName(text)
        case .topLevel: try EntryName("/")
        }
    }
}
