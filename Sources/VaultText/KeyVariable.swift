/// The environment variables that hold a key or a passphrase, or say where one is.
package enum KeyVariable {
    /// Whether a name, or a `NAME=value` item, matches `VAULT_KEY*` or `VAULT_*PASSPHRASE*`.
    package static func opensVault(_ item: UnsafeRawBufferPointer) -> Bool {
        guard item.starts(with: "VAULT_".utf8) else { return false }
        let name = item.prefix { $0 != .equalsSign }
        return name.starts(with: "VAULT_KEY".utf8)
            || name.indices.contains { name[$0...].starts(with: "PASSPHRASE".utf8) }
    }

    package static func opensVault(named name: String) -> Bool { Bytes(name.utf8).withUnsafeBytes(opensVault) }
}
