extension Metadata {
    /// Entries with this tag hold settings.
    package static var notSecretTag: String { "not-secret" }
}

/// The one rule for what is audited, scanned for, masked and listed to rotate.
extension Content {
    package var isTaggedNotSecret: Bool { metadata.tags.contains(Metadata.notSecretTag) }

    package var withoutNotSecretTag: Content {
        var content = self
        content.metadata.tags.removeAll { $0 == Metadata.notSecretTag }
        return content
    }

    package func holdsSecret(in field: Field) -> Bool { !field.isPublic && !isTaggedNotSecret }
}

extension Entry {
    /// Whether it is a setting now, or was when it was removed.
    package var isTaggedNotSecret: Bool {
        let current = heads.compactMap(\.content)
        guard current.isEmpty else { return current.allSatisfy(\.isTaggedNotSecret) }
        return versions.last { $0.content != nil }?.content?.isTaggedNotSecret == true
    }
}
