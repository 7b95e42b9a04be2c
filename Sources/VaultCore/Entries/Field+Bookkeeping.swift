extension Field {
    /// The start of the fields in which the rotation of R2 tokens keeps its place.
    package static var bookkeepingPrefix: String { "r2-rotation." }

    /// Such a field is not the user's. It gives no variable, and is not scanned for or audited as a secret.
    package var isBookkeeping: Bool { name.utf8.starts(with: Self.bookkeepingPrefix.utf8) }
}

extension Content {
    /// For content that takes the place of all of `stored`. The tokens that wait for `r2 revoke` must stay on record.
    package func keepingReplacedTokens(of stored: Content?) -> Content {
        guard let stored, protection == nil, stored.protection == nil else { return self }
        var result = self
        for field in stored.fields where field.name.utf8.starts(with: (Field.bookkeepingPrefix + "replaced.").utf8) {
            result.set(field)
        }
        return result
    }
}
