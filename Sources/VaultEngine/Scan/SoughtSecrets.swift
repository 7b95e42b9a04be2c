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
        // A hook must not stop to ask for each protected entry.
        let mayUnprotect = try store.setup.variables.passphrase(ProtectionKeys.variable) != nil
        for scope in [Scope.shared, .local] {
            try store.copy(scope).current()?.forEach(prefix: "") { encoded in
                let entry = try encoded.decoded()
                add(entry) { $0.protection == nil || mayUnprotect ? try? store.unprotected($0, of: entry.name) : nil }
            }
        }
    }

    private mutating func add(_ entry: Entry, opening open: (Content) -> Content?) {
        guard !entry.isTaggedNotSecret else { return }
        var seen: [Field] = []
        var isSealed = false
        for (age, version) in entry.versions.reversed().enumerated() {
            guard let stored = version.content else { continue }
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
