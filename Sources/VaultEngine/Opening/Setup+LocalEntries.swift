import VaultSystem

extension Setup {
    /// Whether any key on this machine has stored a local entry beside the vault in use. It needs no key.
    package var hasLocalEntries: Bool {
        guard let id = try? vaultID(), let folder = dataFolder else { return false }
        let names = try? RawPath(Path.join(folder, "local").utf8).names()
        return names?.contains { $0.starts(with: id.hex.utf8) && $0.suffix(6).elementsEqual(".vault".utf8) } == true
    }
}
