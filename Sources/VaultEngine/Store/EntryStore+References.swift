import VaultCore
import VaultText

/// What a reference points to. `field` is nil where it names a whole entry.
package struct Target: Equatable, Sendable {
    package let name: EntryName
    package let field: String?

    package init(name: EntryName, field: String?) {
        self.name = name
        self.field = field
    }
}

extension EntryStore {
    /// Reads `NAME` or `NAME:FIELD`, split at the last colon. An entry that is there counts before one that was removed.
    package func target(of reference: String, in scope: Scope? = nil) throws -> Target {
        guard let colon = reference.utf8.lastIndex(of: .colon),
            let name = try? EntryName(String(decoding: reference.utf8[..<colon], as: UTF8.self)),
            let field = try? Label.fieldName(String(decoding: reference.utf8[colon...].dropFirst(), as: UTF8.self)),
            let entry = try findIfGranted(name, in: scope)
        else { return Target(name: try EntryName(reference), field: nil) }
        let asField = Target(name: name, field: field)
        guard let whole = try? EntryName(reference), let other = try findIfGranted(whole, in: scope) else {
            return asField
        }
        if entry.status != .removed {
            if other.status == .removed { return asField }
            guard !entry.heads.contains(where: { $0.content?.provides(field) == true }) else {
                throw VaultError.ambiguousReference(whole.text)
            }
        }
        return Target(name: whole, field: nil)
    }

    /// One reading of a reference may lie outside the member's grants where the other does not.
    private func findIfGranted(_ name: EntryName, in scope: Scope?) throws -> Entry? {
        do { return try find(name, in: scope)?.entry } catch VaultError.outsideGrants { return nil }
    }

    /// Whether the entry, or its field, is there. No passphrase is asked for.
    package func has(_ target: Target, in scope: Scope? = nil) throws -> Bool {
        let contents = try find(target.name, in: scope)?.entry.heads.compactMap { $0.content } ?? []
        return contents.contains { content in target.field.map(content.provides) ?? true }
    }

    /// The bytes that a reference points to. The default field is `value`.
    package func value(of reference: String) throws -> Bytes {
        let target = try target(of: reference)
        let field = target.field ?? "value"
        guard let value = try content(target.name).value(of: field) else {
            throw VaultError.noField(field, in: target.name)
        }
        return value
    }
}
