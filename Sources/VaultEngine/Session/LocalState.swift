import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// What this machine remembers about vaults. It holds no secret.
package struct LocalState: Sendable {
    private let folder: String?

    package init(_ setup: Setup) { folder = setup.stateFolder }

    /// The name under which facts about a path are kept.
    package static func name(forPath path: String) -> String { Hash.blake2b(Bytes(path.utf8)).hex }

    package func known(path: String) throws(VaultError) -> KnownPath? {
        try load("paths/" + Self.name(forPath: path), KnownPath.init(encoded:))
    }

    package func known(id: Bytes32) throws(VaultError) -> KnownVault? {
        try load("vaults/" + id.hex, KnownVault.init(encoded:))
    }

    /// Records `vault` as what is at `path`. `earlier` is what was known of that path.
    package func remember(_ vault: Vault, at path: String, earlier: KnownPath? = nil) throws(VaultError) {
        let (record, name) = (KnownPath(id: vault.id, revision: vault.revision), "paths/" + Self.name(forPath: path))
        guard record != earlier else { return }
        // Every write changes the revision, and losing it only loses a warning, so it is not worth an fsync.
        if earlier?.id == vault.id, let folder, let file = try? File.updating(Path.join(folder, name)) {
            return try system(file.write(record.encoded, at: 0))
        }
        try save(name) { record.encoded }
    }

    /// Records `team` as the newest, unless another process has meanwhile recorded one that it does not follow.
    package func remember(_ team: Team) throws(VaultError) {
        try save("vaults/" + team.roster.id.hex) { () throws(VaultError) in
            guard var known = try known(id: team.roster.id) else { return KnownVault(team).encoded }
            guard known.head != team.roster.head, team.roster.supersedes(try known.team().roster) else { return nil }
            known.remember(team)
            return known.encoded
        }
    }

    /// Accepts `vault` as it is: its id, its side of a fork, and its signer. A known removal is never forgotten for
    /// an older copy.
    package func accept(_ vault: Vault, at path: String) throws(VaultError) {
        try save("vaults/" + vault.id.hex) {
            var known = (try? known(id: vault.id)) ?? KnownVault(vault.team)
            if let newer = try? known.team().roster, newer.supersedes(vault.roster) {
                if !newer.allows(vault.signer.key, as: .writer), !known.acceptedFiles.contains(vault.digest) {
                    known.acceptedFiles.append(vault.digest)
                }
            } else {
                known.remember(vault.team)
            }
            known.isAccepted = true
            return known.encoded
        }
        try remember(vault, at: path)
    }

    private func load<Value>(_ name: String, _ decode: (Bytes) throws(VaultError) -> Value) throws(VaultError) -> Value?
    {
        guard let folder else { return nil }
        let path = Path.join(folder, name)
        // A home that cannot be entered has no state. A record that is there must be readable, or trust fails open.
        guard Path.exists(path) else { return nil }
        do {
            let file = try system(File.reading(path))
            return try decode(system(file.read(at: 0, count: file.status().size)))
        } catch {
            throw .untrusted(.unreadableState(path: path))
        }
    }

    /// Replaces one record under a lock. Nil from `content` leaves it alone.
    package func save(_ name: String, _ content: () throws(VaultError) -> Bytes?) throws(VaultError) {
        guard let folder else { throw .noHome }
        let path = Path.join(folder, name)
        try system(Path.makeFolders(Path.folder(of: path)))
        let lock = try system(LockedFolder(Path.folder(of: path)))
        guard let bytes = try content() else { return }
        let staged = try system(StagedFile(for: Path.name(of: path), in: lock))
        try system(staged.file.write(bytes))
        try system(staged.flush())
        try system(staged.replace())
    }
}
