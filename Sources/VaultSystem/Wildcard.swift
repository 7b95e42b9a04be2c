import VaultLibc

package enum Wildcard {
    /// As a shell matches one name against `*`, `?` and `[…]`.
    package static func matches(_ pattern: String, _ name: String) -> Bool { fnmatch(pattern, name, 0) == 0 }
}
