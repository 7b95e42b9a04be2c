import VaultCore
import VaultMigration

/// What an import does with each entry, set against those that a vault already holds.
package struct ImportPlan: Sendable {
    /// What to do about an entry that is there with other fields, or in conflict.
    package enum Policy: Sendable { case refuse, overwrite, skip }

    package private(set) var added: [EntryName] = []
    package private(set) var replaced: [EntryName] = []
    package private(set) var unchanged: [EntryName] = []
    package private(set) var skipped: [EntryName] = []
    /// Unchanged entries for which the file has a note, an owner, tags or an expiry that they lack.
    package private(set) var otherMetadata = 0
    fileprivate private(set) var refused: [EntryName] = []

    /// What to store, if anything.
    fileprivate mutating func decide(_ entry: NamedContent, policy: Policy, in transaction: inout Transaction) throws
        -> Content?
    {
        let name = entry.name
        let old = try transaction.entry(name)
        if old?.status == .conflict, policy != .refuse { return settle(entry, over: old, policy: policy) }
        guard let stored = try old?.current() else {
            added.append(name)
            return entry.content
        }
        // A protected entry is not opened if it is only to be skipped, or if the imported one is protected too.
        let comparable = policy == .skip || entry.content.protection != nil ? stored : try transaction.content(name)
        var content = entry.content
        content.metadata = entry.content.metadata.filled(from: stored.metadata)
        // Release 1.1 put a password manager's notes into the entry's own note, which is shown.
        if content.text("notes") == content.metadata.note { content.metadata.note = "" }
        let hasSameMetadata = content.metadata == stored.metadata
        if comparable?.hasSameFields(as: entry.content) == true, policy != .overwrite || hasSameMetadata {
            unchanged.append(name)
            if !hasSameMetadata { otherMetadata += 1 }
            return nil
        }
        switch policy {
        case .overwrite: replaced.append(name)
        case .skip: skipped.append(name)
        case .refuse: refused.append(name)
        }
        return policy == .overwrite ? content.keepingReplacedTokens(of: comparable) : nil
    }

    private mutating func settle(_ entry: NamedContent, over conflict: Entry?, policy: Policy) -> Content? {
        guard policy == .overwrite else {
            skipped.append(entry.name)
            return nil
        }
        replaced.append(entry.name)
        var content = entry.content
        if let side = conflict?.heads.compactMap(\.content).last {
            content.metadata = content.metadata.filled(from: side.metadata)
        }
        return content
    }
}

extension EntryStore {
    /// Stores all of `entries` in one write, or none. Another writer's entry is never replaced unasked.
    package func importEntries(_ entries: [NamedContent], policy: ImportPlan.Policy, in scope: Scope, isDryRun: Bool)
        throws -> ImportPlan
    {
        try transact(in: scope) { transaction in
            var plan = ImportPlan()
            // Importers have cleaned their names already, and the names in an export must come back unchanged.
            transaction.checksNewNames = false
            for entry in entries {
                guard let content = try plan.decide(entry, policy: policy, in: &transaction), !isDryRun else {
                    continue
                }
                try transaction.put(
                    content, at: entry.name, settling: true, keepingTag: entry.content.isTaggedNotSecret)
            }
            if let first = plan.refused.first {
                throw VaultError.importClash(first: first, others: plan.refused.count - 1)
            }
            return plan
        }
    }

    /// The shared entries that `selectors` pick. A protected one stays sealed where `format` can hold it so.
    package func export(_ selectors: [EntrySelector], format: ExportFormat) throws -> Export {
        let entries = try select(selectors, in: .shared).map(\.entry).compactMap { entry -> NamedContent? in
            guard let stored = try entry.current() else { return nil }
            return NamedContent(
                entry.name, format.reveals(stored.kind) ? try unprotected(stored, of: entry.name) : stored)
        }
        return try Export(entries, format: format)
    }
}

extension Content {
    fileprivate func hasSameFields(as other: Content) -> Bool {
        kind == other.kind && protection == other.protection
            && fields.elementsEqual(other.fields) { $0.name == $1.name && $0.value == $1.value }
    }
}

extension Metadata {
    /// Most formats have no metadata, and that is no reason to erase any. A set keeps its place in the list.
    fileprivate func filled(from stored: Metadata) -> Metadata {
        var result = stored
        if !note.isEmpty { result.note = note }
        if !owner.isEmpty { result.owner = owner }
        if !tags.isEmpty { result.tags = tags }
        result.expires = expires ?? stored.expires
        return result
    }
}
