import VaultText

extension Vault {
    /// Whether the key opens the entry of this name or, for a folder, all that is in it.
    package func reads(_ name: String) -> Bool { section(holding: name.utf8).isReadable }

    /// Whether the key opens any name that starts with `prefix`.
    package func readsAny(under prefix: String) -> Bool {
        reads(prefix) || sections.contains { $0.isReadable && $0.folder.bytes.starts(with: prefix.utf8) }
    }

    package func requireReading(_ name: String) throws {
        guard reads(name) else { throw VaultError.outsideGrants(name.isEmpty ? "/" : name) }
    }

    /// The entry, even if it is removed.
    package func entry(_ name: EntryName) throws -> Entry? {
        let section = section(holding: name.text.utf8)
        guard section.isReadable else { throw VaultError.outsideGrants(name.text) }
        return try section.table().entry(name)
    }

    /// Visits, in order, the entries that the key opens and whose names start with `prefix`, removed ones too.
    package func forEach(prefix: String = "", _ visit: (EncodedEntry) throws -> Void) throws {
        try forEach(prefix: Bytes(prefix.utf8), in: \.isReadable, visit)
    }

    /// A section's names lie on both sides of those inside it, so each of those is walked when its turn comes.
    func forEach(prefix: Bytes, in isWanted: (Section) -> Bool, _ visit: (EncodedEntry) throws -> Void) throws {
        let home = roster.layout.index(holding: prefix)
        var inner = sections[(home + 1)...].filter { $0.folder.bytes.starts(with: prefix) }[...]
        func walk(_ section: Section) throws {
            if isWanted(section) {
                try section.table().forEach(prefix: prefix) { entry in
                    while let next = inner.first, next.folder.bytes.lexicographicallyPrecedes(entry.nameBytes) {
                        try walk(inner.removeFirst())
                    }
                    try visit(entry)
                }
            }
            while let next = inner.first, section.folder.covers(next.folder) { try walk(inner.removeFirst()) }
        }
        try walk(sections[home])
    }

    /// The names of the entries that are not removed.
    package func names(prefix: String = "") throws -> [EntryName] {
        var names: [EntryName] = []
        try forEach(prefix: prefix) { if $0.status != .removed { names.append(try $0.name()) } }
        return names
    }

    package func conflicts() throws -> [EntryName] {
        var names: [EntryName] = []
        for table in try sections.filter(\.isReadable).map({ try $0.table() }) {
            for index in table.rows.indices where table.rows[index].conflictCount > 0 {
                names += try table.page(index).entries.filter { $0.status == .conflict }.map { try $0.name() }
            }
        }
        return names.sorted()
    }
}
