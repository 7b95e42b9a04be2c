import VaultCore
import VaultEnvironment

/// The values that a scan looks for. Removed entries, earlier versions and entries that a local one hides count too:
/// their values may well still work.
package struct SoughtSecrets {
    package struct Secret: Sendable {
        package let name: EntryName
        package let field: String
        package let isCurrent: Bool
    }

    private(set) var patterns = PatternList(for: .scanning)
    private(set) var secrets: [Secret] = []
    /// Protected entries that could not be opened.
    package private(set) var sealedCount = 0

    package init(in store: Store) throws {
        // No passphrase is asked for, since a git hook must not stop at each protected entry.
        let mayUnprotect = try store.setup.variables.passphrase(ProtectionKeys.variable) != nil
        for scope in [Scope.shared, .local] {
            try store.copy(scope).current()?.forEach(prefix: "") { encoded in
                let entry = try encoded.decoded()
                add(entry) { $0.protection == nil || mayUnprotect ? try? store.unprotected($0, of: entry.name) : nil }
            }
        }
    }

    private mutating func add(_ entry: Entry, opening open: (Content) -> Content?) {
        let setting = entry.isTaggedNotSecret ? entry.versions.last { $0.content != nil }?.content : nil
        var seen: [Field] = []
        var isSealed = false
        for (age, version) in entry.versions.reversed().enumerated() {
            guard let stored = version.content else { continue }
            // An earlier value that was a setting stays one, unless the tag was taken off that very value.
            let later = entry.versions.suffix(age).compactMap(\.content)
            if (later.last { $0.fields == stored.fields } ?? stored).isTaggedNotSecret { continue }
            // A setting's history may hold a real secret that it took the place of.
            if let setting, stored.looksLike(setting: setting, named: entry.name) { continue }
            guard let content = open(stored) else {
                isSealed = true
                continue
            }
            for field in content.fields where !field.isPublic && !field.isBookkeeping && !seen.contains(field) {
                seen.append(field)
                patterns.add(field.value, as: secrets.count)
                secrets.append(Secret(name: entry.name, field: field.name, isCurrent: age < entry.heads.count))
            }
        }
        if isSealed { sealedCount += 1 }
    }
}
