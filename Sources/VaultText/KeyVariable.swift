/// The environment variables that hold a key or a passphrase, or say where one is.
package enum KeyVariable {
    /// Whether a name, or a `NAME=value` item, matches `VAULT_KEY*` or `VAULT_*PASSPHRASE*`.
    @inlinable package static func opensVault(_ item: some Collection<UInt8>) -> Bool {
        guard item.starts(with: "VAULT_".utf8) else { return false }
        let name = item.prefix { $0 != .equalsSign }
        return name.starts(with: "VAULT_KEY".utf8)
            || name.indices.contains { name[$0...].starts(with: "PASSPHRASE".utf8) }
    }
}
