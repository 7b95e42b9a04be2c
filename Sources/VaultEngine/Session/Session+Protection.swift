import VaultCore
import VaultCrypto

/// Keys of protected entries that one operation has already asked for.
struct ProtectionCache {
    var keys: [ProtectionKey] = []
}

/// What a write does about an entry's own passphrase.
package enum ProtectionChange: Sendable {
    /// A protected entry stays protected.
    case keep
    case protect(KDFCost)
    case remove
}

extension Session {
    private static let variable = "VAULT_PROTECT_PASSPHRASE"

    /// `content` in the clear. A protected entry's passphrase is asked for.
    package func unprotected(_ content: Content, of name: EntryName) throws(VaultError) -> Content {
        guard content.protection != nil else { return content }
        return try unlock(content, of: name).content
    }

    /// A session that outlives one operation calls this after each, since a protected entry is never cached.
    package func forgetProtectionKeys() { protection = ProtectionCache() }

    /// The key that a change to the fields of `stored` needs, or nil. This may prompt and run Argon2id, so it comes
    /// before the write.
    package func protectionKey(
        for name: EntryName, stored: Content?, _ change: ProtectionChange
    ) throws(VaultError) -> ProtectionKey? {
        if let stored, stored.protection != nil { return try unlock(stored, of: name).key }
        guard case .protect(let cost) = change else { return nil }
        let passphrase = try setup.newPassphrase(for: .newProtected(name), variables: [Self.variable])
        return try ProtectionKey(passphrase, KDFParameters(cost: cost))
    }

    /// Creates or changes one entry. `edit` gets its current content in the clear, or nil, and runs under the lock.
    /// Returns false if nothing changed.
    @discardableResult
    package func put(
        _ name: EntryName, in scope: Scope, protection change: ProtectionChange = .keep,
        _ edit: (Content?) throws(VaultError) -> Content
    ) throws(VaultError) -> Bool {
        let key = try protectionKey(for: name, stored: find(name, in: scope)?.entry.current(), change)
        let changed = try update(scope) { draft throws(VaultError) in
            let stored = try draft.content(name)
            guard let key else {
                guard stored?.protection == nil else { throw .locked(.needsProtectPassphrase(name)) }
                return try draft.put(edit(stored), at: name)
            }
            let clear = stored?.protection == nil ? stored : stored?.unprotected(with: key)
            guard clear != nil || stored == nil else { throw .locked(.wrongProtectPassphrase(name)) }
            if case .remove = change { return try draft.put(edit(clear), at: name) }
            return try draft.put(edit(clear).protected(with: key, earlier: stored), at: name)
        }
        noticeIfHidden(name, changedIn: scope)
        return changed
    }

    private func unlock(_ content: Content, of name: EntryName) throws(VaultError) -> (
        key: ProtectionKey, content: Content
    ) {
        for key in protection.keys {
            if let clear = content.unprotected(with: key) { return (key, clear) }
        }
        let found = try setup.withPassphrase(
            for: .protected(name), variable: Self.variable, missing: .needsProtectPassphrase(name),
            wrong: .wrongProtectPassphrase(name)
        ) { passphrase throws(VaultError) -> (key: ProtectionKey, content: Content)? in
            guard let parameters = content.protection else { return nil }
            let key = try ProtectionKey(passphrase, parameters)
            return content.unprotected(with: key).map { (key, $0) }
        }
        protection.keys.append(found.key)
        return found
    }
}
