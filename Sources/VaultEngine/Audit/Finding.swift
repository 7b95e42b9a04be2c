/// Something about an entry that needs attention. It holds no value.
package struct Finding: Equatable, Sendable {
    /// The most urgent first.
    package enum Rule: String, CaseIterable, Sendable {
        case unresolved, conflict, expired, exposed, unrevoked, malformed, reused, weak, expiring, stale
    }

    package let rule: Rule
    /// The entry, or the reference that does not resolve.
    package let name: String
    package let detail: String
    /// Empty where it has none.
    package var owner = ""
    package var isLocal = false
}
