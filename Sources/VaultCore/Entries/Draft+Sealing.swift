import VaultText

extension Draft {
    /// The new file, opened again as any other would be. Its revision, and that of each new section within its epoch,
    /// is one past the base's and past `floor`.
    package func sealed(after floor: Revisions = Revisions()) throws -> Vault {
        let roster = recipients.roster
        let writer = try VaultWriter(to: recipients, time: time, signer: key)
        let revision = Self.next(after: [base?.revision ?? 0, mergedCopy?.revision ?? 0, floor.file])
        let sorted = EncodedEntry.sorted(edits)
        let source: ByteSource
        if roster.hasSections {
            var edits = Array(repeating: [EncodedEntry](), count: roster.layout.folders.count)
            for edit in sorted { edits[roster.layout.index(holding: edit.nameBytes)].append(edit) }
            let sections = try zip(roster.layout.folders, edits).map { folder, edits in
                try kept(folder, isEdited: !edits.isEmpty) ?? sealed(folder, with: edits, after: floor, by: writer)
            }
            source = try writer.file(of: sections, revision: revision)
        } else {
            source = try writer.file(of: pages(of: .root, with: sorted), revision: revision)
        }
        return try Vault(SealedFile(source), key: key, verified: [roster.head])
    }

    /// The section as it is, where nothing about it changes.
    private func kept(_ folder: Folder, isEdited: Bool) -> VaultWriter.SealedSection? {
        guard !isEdited, !forgetsAnything(in: folder), !(resealsAll && access.writes(folder)),
            let section = carried[folder] ?? base?.section(of: folder),
            section.epoch == recipients.roster.epoch(of: folder)
        else { return nil }
        return VaultWriter.SealedSection(carrying: section)
    }

    private func sealed(_ folder: Folder, with edits: [EncodedEntry], after floor: Revisions, by writer: VaultWriter)
        throws
        -> VaultWriter.SealedSection
    {
        guard access.writes(folder) else { throw VaultError.needsWriter(of: [folder], in: recipients.roster) }
        let sections = { (copies: [Vault?]) in copies.flatMap { $0.map { overlapping(folder, in: $0) } ?? [] } }
        let sources = sections([base, mergedCopy])
        let epoch = recipients.roster.epoch(of: folder)
        let seen = floor.sections[folder].flatMap { $0.epoch == epoch ? $0.revision : nil } ?? 0
        let revision = Self.next(
            after: sources.filter { $0.sealed != nil && $0.epoch == epoch }.map(\.revision) + [seen])
        // What a salvage has lost, it must not claim to have seen.
        let lineage = startsEmpty ? [] : try Self.lineage(after: hasSeenBase ? sources : sections([mergedCopy]))
        return try writer.section(folder, of: pages(of: folder, with: edits), revision: revision, lineage: lineage)
    }

    private func pages(of folder: Folder, with edits: [EncodedEntry]) throws -> PageWriter {
        let sources = startsEmpty ? [] : base.map { overlapping(folder, in: $0) } ?? []
        let tables = try sources.map { try $0.table() }
        var pages = PageWriter(
            expectedSize: edits.reduce(tables.reduce(0) { $0 + $1.pagesSize }) { $0 + $1.bytes.count })
        // A page's key is known to everyone who could open the section that it came from.
        if !resealsAll, !forgetsAnything(in: folder), sources.count == 1, sources[0].folder == folder,
            sources[0].epoch == recipients.roster.epoch(of: folder),
            base?.roster.hasSections == recipients.roster.hasSections
        {
            try pages.add(tables[0], with: edits[...])
            return pages
        }
        var pending = edits[...]
        let layout = recipients.roster.layout
        let isSource = { (section: Section) in sources.contains { $0 === section } }
        try base?.forEach(prefix: folder.bytes, in: isSource) { entry in
            guard layout.folders[layout.index(holding: entry.nameBytes)] == folder,
                try forgotten.isEmpty || !forgotten.contains(entry.name())
            else { return }
            pages.add(entry, unlessReplacedBy: &pending)
        }
        for edit in pending { pages.add(edit) }
        return pages
    }

    private func forgetsAnything(in folder: Folder) -> Bool {
        forgotten.contains { recipients.roster.layout.folder(holding: $0) == folder }
    }

    /// The sections of `vault` that can hold a name which now belongs to `folder`.
    private func overlapping(_ folder: Folder, in vault: Vault) -> [Section] {
        let home = vault.section(holding: folder.bytes)
        let layout = recipients.roster.layout
        return [home]
            + vault.sections.filter {
                $0 !== home && folder.covers($0.folder) && layout.folder(holding: $0.folder) == folder
            }
    }

    /// The sources themselves, then their lineages in step, so that each keeps its newest.
    private static func lineage(after sources: [Section]) throws -> [Bytes] {
        let lines = try sources.map { try [$0.id] + $0.lineage() }
        var seen = Set<Bytes>()
        let ids = (0...SectionRecord.longestLineage).flatMap { age in lines.compactMap { $0.dropFirst(age).first } }
        return Array(ids.filter { seen.insert($0).inserted }.prefix(SectionRecord.longestLineage))
    }

    private static func next(after revisions: [Int]) -> Int { min(revisions.max() ?? 0, Int.max - 1) + 1 }
}

extension VaultError {
    /// Names those who write all of `folders`.
    package static func needsWriter(of folders: [Folder], in roster: Roster) -> VaultError {
        let able = roster.members.filter { member in folders.allSatisfy(member.access.writes) }
        return .needsWriter(folders: folders, members: able.map(\.name))
    }
}
