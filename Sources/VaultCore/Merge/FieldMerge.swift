extension Content {
    /// Each side's changes against `base`, together. Nil where both changed one thing in different ways.
    static func merged(_ left: Content, _ right: Content, base: Content) -> Content? {
        var clashes = false
        func pick<Part: Equatable>(_ part: (Content) -> Part) -> Part {
            if part(left) == part(base) { return part(right) }
            if part(right) != part(base), part(right) != part(left) { clashes = true }
            return part(left)
        }
        var result = Content(kind: pick(\.kind))
        result.protection = pick(\.protection)
        if left.protection == right.protection {
            for name in (left.fields + right.fields + base.fields).map(\.name) {
                if let field = pick({ $0.field(name) }) { result.set(field) }
            }
        } else {
            // Fields sealed under different passphrases cannot stand side by side.
            for field in pick(\.fields) { result.set(field) }
        }
        result.metadata.note = pick(\.metadata.note)
        result.metadata.owner = pick(\.metadata.owner)
        result.metadata.expires = pick(\.metadata.expires)
        result.metadata.tags = (left.metadata.tags + right.metadata.tags).filter { tag in
            pick { $0.metadata.tags.contains(tag) }
        }
        // The tag `not-secret` was said of one side's value, and not of the other's.
        if result.isTaggedNotSecret,
            ![left, right].contains(where: { $0.isTaggedNotSecret && $0.secretFields == result.secretFields })
        {
            result = result.withoutNotSecretTag
        }
        // The place in a list is not worth a conflict.
        let moved = [left, right].map(\.metadata.position).filter { $0 != base.metadata.position }
        result.metadata.position = moved.isEmpty ? base.metadata.position : moved.compactMap { $0 }.min()
        return clashes ? nil : try? result.validated()
    }
}
