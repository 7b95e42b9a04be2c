extension Field {
    /// The start of the fields in which the rotation of R2 tokens keeps its place.
    package static var bookkeepingPrefix: String { "r2-rotation." }

    /// Such a field is not the user's. It gives no variable, and is not scanned for or audited as a secret.
    package var isBookkeeping: Bool { name.utf8.starts(with: Self.bookkeepingPrefix.utf8) }
}
