import VaultCore
import VaultEngine

/// Sets imported entries against those that a vault already holds.
struct ImportPlan {
    /// What to do about an entry that is there with other fields.
    enum Policy { case refuse, overwrite, skip }

    struct Outcome {
        var added: [EntryName] = []
        var replaced: [EntryName] = []
        var unchanged: [EntryName] = []
        var skipped: [EntryName] = []
        var refused: [EntryName] = []
        /// Unchanged entries for which the file has a note, an owner, tags or an expiry that they lack.
        var otherMetadata = 0
    }

    private let entries: [NamedContent]
    private let policy: Policy
    private let scope: Scope
    private let session: Session
    /// For protected entries, which can be neither compared nor replaced without theirs.
    private var keys: [EntryName: ProtectionKey] = [:]

    /// May ask for passphrases, which must not happen under the lock.
    init(_ entries: [NamedContent], policy: Policy, in scope: Scope, _ session: Session) throws(VaultError) {
        (self.entries, self.policy, self.scope, self.session) = (entries, policy, scope, session)
        for entry in entries where policy != .skip && entry.content.protection == nil {
            let stored = try session.find(entry.name, in: scope)?.entry.current()
            keys[entry.name] = try session.protectionKey(for: entry.name, stored: stored, .keep)
        }
    }

    func preview() throws -> Outcome {
        var outcome = Outcome()
        for entry in entries { _ = try change(entry, over: session.find(entry.name, in: scope)?.entry, &outcome) }
        try requireNoneRefused(outcome)
        return outcome
    }

    /// One write. The decisions are made under the lock, so another writer's entry is never replaced unasked.
    func apply() throws -> Outcome {
        let outcome = try session.transact(scope) { draft throws(any Error) -> Outcome in
            var outcome = Outcome()
            for entry in entries {
                guard let content = try change(entry, over: draft.entry(entry.name), &outcome) else { continue }
                try draft.put(content, at: entry.name)
            }
            try requireNoneRefused(outcome)
            return outcome
        }.get()
        for name in outcome.added + outcome.replaced { session.noticeIfHidden(name, changedIn: scope) }
        return outcome
    }

    /// What to store, if anything.
    private func change(_ entry: NamedContent, over old: Entry?, _ outcome: inout Outcome) throws(VaultError)
        -> Content?
    {
        let name = entry.name
        if policy == .skip, old?.status == .conflict {
            outcome.skipped.append(name)
            return nil
        }
        guard let stored = try old?.current() else {
            outcome.added.append(name)
            return entry.content
        }
        let key = stored.protection == nil ? nil : keys[name]
        let clear = key.flatMap(stored.unprotected) ?? stored
        let isSame = clear.hasSameFields(as: entry.content)
        var content = entry.content
        content.metadata = entry.content.metadata.filled(from: stored.metadata)
        if isSame, policy != .overwrite || content.metadata == stored.metadata {
            outcome.unchanged.append(name)
            if content.metadata != stored.metadata { outcome.otherMetadata += 1 }
            return nil
        }
        guard policy == .overwrite else {
            if policy == .skip { outcome.skipped.append(name) } else { outcome.refused.append(name) }
            return nil
        }
        // Another writer protected it after the passphrases were asked for.
        guard clear.protection == nil || content.protection != nil else { throw .locked(.needsProtectPassphrase(name)) }
        outcome.replaced.append(name)
        guard let key else { return content }
        return try content.protected(with: key, earlier: stored)
    }

    private func requireNoneRefused(_ outcome: Outcome) throws(Failure) {
        guard let first = outcome.refused.first else { return }
        let more = outcome.refused.count - 1
        throw Failure(
            .conflict, "'\(first)' \(more == 0 ? "is" : "and \(more) more are") already there, with other fields",
            hint: "Nothing was imported. Add --overwrite or --skip-existing, or choose a --prefix.")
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
