/// The parts of two copies that the key does not open in both. Their entries cannot be compared, so one side's copy is
/// taken whole, where something shows that it has all that the other has.
struct ClosedFolders {
    enum Side { case ours, theirs }

    struct Part {
        let folder: Folder
        /// The sides whose copy will do. With none, both changed it.
        let sufficient: [Side]
    }

    private(set) var parts: [Part] = []

    /// `result` is the layout after the merge. `earlier` is a copy that both sides have seen, where git gives no base.
    init(ours: Vault, theirs: Vault, base: MergeBase?, earlier: Vault?, result: Layout) throws {
        guard (ours.sections + theirs.sections).contains(where: { !$0.isReadable }) else { return }
        let reference = base?.vault ?? earlier
        let operation = base?.vault == nil ? nil : base?.operation
        // Cut so finely that each part lies in one section of every copy.
        let layout = Layout([ours, theirs, reference].flatMap { $0?.roster.layout.folders ?? [] } + result.folders)
        let changed = try [ours, theirs].map { side -> Set<Folder> in
            guard let reference else { return [] }
            return Set(try Difference(reference, side).pairs.map { layout.folder(holding: $0.name) })
        }
        for folder in layout.folders {
            let mine = ours.section(holding: folder.bytes)
            let other = theirs.section(holding: folder.bytes)
            guard !mine.isReadable || !other.isReadable else { continue }
            let start = reference?.section(holding: folder.bytes)
            let isUnchanged = zip([mine, other], changed).map { section, changed in
                start?.digest == section.digest
                    || (start?.isReadable == true && section.isReadable && !changed.contains(folder))
            }
            // Anyone can put an older copy back. Only a merge keeps the commit that did so, for its readers to judge.
            let followsStart = { (section: Section) in start.map(section.isLater) ?? false }
            func sufficient() throws -> [Side] {
                // A repair brings back only what its maker can read.
                if base?.only != nil { return [.ours] }
                if mine.digest == other.digest { return [.ours, .theirs] }
                if isUnchanged[1], operation != nil || followsStart(mine) { return [.ours] }
                if isUnchanged[0], operation == .merge || followsStart(other) { return [.theirs] }
                // Both have changed it since git's base, and a lineage cannot show what git has taken back.
                if operation != nil { return [] }
                return try mine.descends(from: other) ? [.ours] : other.descends(from: mine) ? [.theirs] : []
            }
            parts.append(Part(folder: folder, sufficient: try sufficient()))
        }
    }

    func isEnough(_ side: Side, in isWanted: (Folder) -> Bool = { _ in true }) -> Bool {
        parts.allSatisfy { !isWanted($0.folder) || $0.sufficient.contains(side) }
    }

    /// Whether `result` has every copy that is needed.
    func areMerged(in result: Vault, ours: Vault, theirs: Vault) throws -> Bool {
        try parts.allSatisfy { part in
            let section = result.section(holding: part.folder.bytes)
            let copy = { (side: Side) in (side == .ours ? ours : theirs).section(holding: part.folder.bytes) }
            guard part.sufficient.isEmpty else {
                // After a revert, the copy that will not do descends from the one that will.
                let isOutdated = [Side.ours, .theirs].contains {
                    !part.sufficient.contains($0) && copy($0).digest == section.digest
                }
                return try !isOutdated && part.sufficient.contains { try section.descends(from: copy($0)) }
            }
            // In a revert, ours descends from theirs already.
            return try [copy(.ours), copy(.theirs)].allSatisfy {
                try section.digest != $0.digest && section.descends(from: $0)
            }
        }
    }
}
