import VaultCore
import VaultText

/// Which of the two vaults an operation is about.
package enum Scope: Sendable {
    case shared
    /// This machine's own entries, which hide shared ones of the same name.
    case local
}

package struct FoundEntry: Sendable {
    package let entry: Entry
    package let scope: Scope
}

/// What a reference points to. `field` is nil where it names a whole entry.
package struct Target: Equatable, Sendable {
    package let name: EntryName
    package let field: String?

    package init(name: EntryName, field: String?) { (self.name, self.field) = (name, field) }
}

extension Session {
    /// The entry, even if it is removed or in conflict. Without a scope, a local entry hides the shared one.
    package func find(_ name: EntryName, in scope: Scope? = nil) throws(VaultError) -> FoundEntry? {
        let own = scope == .shared ? nil : try localVault().vault?.entry(name)
        if scope != .local, own?.status ?? .removed == .removed, let shared = try vault.entry(name) {
            return FoundEntry(entry: shared, scope: .shared)
        }
        return own.map { FoundEntry(entry: $0, scope: .local) }
    }

    /// True for an entry in conflict too.
    package func contains(_ name: EntryName, in scope: Scope? = nil) throws(VaultError) -> Bool {
        try find(name, in: scope)?.entry.status ?? .removed != .removed
    }

    /// What the entry holds, in the clear. A protected entry's passphrase is asked for.
    package func content(_ name: EntryName, in scope: Scope? = nil) throws(VaultError) -> Content {
        guard let content = try find(name, in: scope)?.entry.current() else { throw .noEntry(name) }
        return try unprotected(content, of: name)
    }

    /// Reads `NAME` or `NAME:FIELD`, split at the last colon.
    package func target(of reference: String) throws(VaultError) -> Target {
        let whole = Result { () throws(VaultError) in try EntryName(reference) }
        guard let colon = reference.utf8.lastIndex(of: UInt8(ascii: ":")),
            let name = try? EntryName(String(decoding: reference.utf8[..<colon], as: UTF8.self)),
            let field = try? Label.fieldName(String(decoding: reference.utf8[colon...].dropFirst(), as: UTF8.self)),
            let entry = try find(name)?.entry, entry.status != .removed
        else { return Target(name: try whole.get(), field: nil) }
        guard case .success(let whole) = whole, try contains(whole) else { return Target(name: name, field: field) }
        guard !entry.heads.contains(where: { $0.content?.value(of: field) != nil }) else {
            throw .ambiguousReference(whole.text)
        }
        return Target(name: whole, field: nil)
    }

    /// The bytes that a reference points to. The default field is `value`.
    package func value(of reference: String) throws(VaultError) -> Bytes {
        let target = try target(of: reference)
        let field = target.field ?? "value"
        guard let value = try content(target.name).value(of: field) else { throw .noField(field, in: target.name) }
        return value
    }

    /// The names that start with `prefix` and are not removed, in byte order.
    package func names(prefix: String = "", in scope: Scope? = nil) throws(VaultError) -> [EntryName] {
        var names: [EntryName] = []
        try forEach(prefix: prefix, in: scope) { entry, _ throws(VaultError) in names.append(try entry.name()) }
        return names
    }

    /// The entries that start with `prefix` and are not removed, in byte order. Protected ones stay sealed.
    package func entries(prefix: String = "", in scope: Scope? = nil) throws(VaultError) -> [FoundEntry] {
        var found: [FoundEntry] = []
        try forEach(prefix: prefix, in: scope) { entry, scope throws(VaultError) in
            found.append(FoundEntry(entry: try entry.decoded(), scope: scope))
        }
        return found
    }

    /// As `entries`, one at a time and not decoded. `prefix` must be in NFC.
    package func forEach(
        prefix: String = "", in scope: Scope? = nil, _ visit: (EncodedEntry, Scope) throws(VaultError) -> Void
    ) throws(VaultError) {
        var own: ArraySlice<EncodedEntry> = []
        if scope != .shared {
            try localVault().vault?.forEach(prefix: prefix) { if $0.status != .removed { own.append($0) } }
        }
        if scope != .local {
            try vault.forEach(prefix: prefix) { entry throws(VaultError) in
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
