import VaultSystem

/// A file that plaintext must not be written over, because it cannot be made again.
package enum IrreplaceableFile: Sendable { case vault, key }

extension Setup {
    package func irreplaceableFile(at path: String, status: FileStatus) -> IrreplaceableFile? {
        if (try? VaultFile(path).requireSealed(anySize: true)) != nil { return .vault }
        // A key file in use counts even if it does not parse: a typo can be mended.
        let inUse = [keyFile, variables["VAULT_KEY_FILE"], defaultKeyFile].compactMap { $0 }
        if inUse.contains(where: { FileStatus(path: $0)?.isSameFile(as: status) == true }) { return .key }
        return (try? Credential(keyFile: path, source: "-o")) == nil ? nil : .key
    }
}
