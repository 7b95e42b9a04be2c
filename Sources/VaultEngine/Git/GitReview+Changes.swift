import VaultCore

extension GitReview {
    package struct Diff: Sendable {
        package let changes: VaultChanges
        /// Of each commit in the range that changed the vault, oldest first, and then of the work tree.
        package let signatures: [Signature]
    }

    package struct LogItem: Sendable {
        package let signature: Signature
        package let change: VaultChanges.OfEntry
    }

    /// `range` is as `git diff` reads it: nothing, one commit, two, `A..B` or `A...B`.
    package func diff(_ range: [String]) throws -> Diff {
        let (start, end) = try ends(of: range)
        let open = { (source: ByteSource) in try self.merger.open(source) }
        let history = try start.map {
            try GitHistory(git, of: shared.vault.id, revisions: [end ?? git.commit("HEAD") ?? $0], excluding: [$0])
        }
        let earlier = try start.flatMap { try history?.file(in: $0) }.map(open)
        let later = try end.map { try history?.file(in: $0).map(open) } ?? shared.vault
        var signatures: [Signature] = []
        var newest = earlier?.digest
        try history?.walk(opening: open) { step in
            guard let vault = step.copy.vault, !step.isTrivialMerge else { return }
            signatures.append(signature(of: vault, in: step.commit))
            newest = vault.digest
        }
        if let later, later.digest != newest, end == nil || signatures.isEmpty {
            signatures.append(signature(of: later, in: end))
        }
        return Diff(changes: try VaultChanges(from: earlier, to: later), signatures: signatures)
    }

    /// The changes to the entries that `selector` picks, newest first. An entry is followed back through its moves.
    package func log(_ selector: EntrySelector?) throws -> (items: [LogItem], report: Report) {
        let open = { (source: ByteSource) in try self.merger.open(source, mayAsk: false) }
        switch selector {
        case .name(let text): try shared.vault.requireReading(EntryName(text).text)
        case .folder(let prefix) where !shared.vault.readsAny(under: prefix): throw VaultError.outsideGrants(prefix)
        case .topLevel: try shared.vault.requireReading("")
        case .folder, nil: break
        }
        let progress = shared.setup.interaction.progress("Reading git's history")
        var all: [LogItem] = []
        var report = Report(isShallow: try git.tips().isShallow)
        try history().walk(progress: progress, opening: open) { step in
            guard !step.isTrivialMerge else { return }
            if step.copy.isUnreadable { report.unreadableCount += 1 }
            guard let vault = step.copy.vault else { return }
            let sides = try (step.parents.isEmpty ? [nil] : step.parents.map(\.vault)).map {
                try VaultChanges(from: $0, to: vault).entries
            }
            // Of a merge, only what it did by itself: the rest is in its parents' commits.
            let others = sides.dropFirst().map { Set($0.map(\.name)) }
            let own = sides[0].filter { change in others.allSatisfy { $0.contains(change.name) } }
            all += own.reversed().map { LogItem(signature: signature(of: vault, in: step.commit), change: $0) }
        }
        var followed = Set<EntryName>()
        if case .name(let text) = selector { followed.insert(try EntryName(text)) }
        let items = all.reversed().filter { item in
            let names = [item.change.name] + (item.change.oldName.map { [$0] } ?? [])
            let isWanted = { (name: EntryName) in followed.contains(name) || selector?.picksFolder(of: name) != false }
            guard names.contains(where: isWanted) else { return false }
            if let old = item.change.oldName, isWanted(item.change.name) { followed.insert(old) }
            return true
        }
        return (items, report)
    }

    private func signature(of vault: Vault, in commit: String?) -> Signature {
        let roster = shared.recipients.roster
        let mayWrite = roster.members.contains { $0.origin == vault.signer.origin && $0.role >= .writer }
        return Signature(
            commit: commit, name: vault.signer.name, time: vault.time,
            mayStillWrite: mayWrite || !roster.covers(vault.roster))
    }

    /// A start of nil is a repository without commits, and an end of nil the work tree.
    private func ends(of range: [String]) throws -> (start: String?, end: String?) {
        // This comes first so that a repository which git refuses is not taken for a mistyped range.
        let head = try git.tips().head
        guard !range.isEmpty else { return (head, nil) }
        guard !range.contains(where: { $0.hasPrefix("-") }),
            let lines = try? git.lines(["rev-parse"] + range + ["--"]).filter({ $0 != "--" })
        else { throw GitError.unknownRange }
        let included = lines.filter { !$0.hasPrefix("^") }
        let excluded = lines.first { $0.hasPrefix("^") }.map { String($0.dropFirst()) }
        switch (included.count, excluded) {
        case (1, nil): return (included[0], nil)
        case (2, nil): return (included[0], included[1])
        // For `A...B`, git prints B, then A, then where they parted.
        case (1...2, let start?): return (start, included[0])
        default: throw GitError.unknownRange
        }
    }
}
