extension Draft {
    /// A value that is erased from a folder is still known to that folder's readers, and nothing would show it any more. So
    /// entries elsewhere with an equal secret get a mark. Returns whether it had to go through the whole vault.
    package mutating func markCopiesOfErasedSecrets() throws -> Bool {
        guard let base, base.roster.hasSections || recipients.roster.hasAnyRevocation,
            try edits.contains(where: { try !$0.decoded().purged.isEmpty })
        else { return false }
        let exposure = Exposure(recipients.roster)
        var erased: [Int: [Whereabouts]] = [:]
        var arrived = Set<Int>()
        for edit in edits {
            let entry = try edit.decoded()
            let before = try base.entry(entry.name)
            let kept = Set(entry.versions.flatMap(\.valueHashes))
            arrived.formUnion(kept.subtracting(before?.versions.flatMap(\.valueHashes) ?? []))
            for version in before?.versions ?? [] where entry.purged.contains(version.id) {
                let marks = exposure.marks(for: version.rotation, leaving: entry.name, in: base.roster.layout)
                for hash in version.valueHashes where !marks.isEmpty && !kept.contains(hash) {
                    erased[hash, default: []] += marks
                }
            }
        }
        // A moved value carries its own mark.
        for hash in arrived { erased[hash] = nil }
        guard !erased.isEmpty else { return false }
        try base.forEach(prefix: "") { encoded in
            guard case let name = try encoded.name(), writes(name), case let stored = try encoded.decoded(),
                exposure.adding(erased, to: stored) != stored, let entry = try entry(name)
            else { return }
            try store(exposure.adding(erased, to: entry))
        }
        return true
    }
}
