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

    package func known(path: String) throws -> KnownPath? {
        try load("paths/" + Self.name(forPath: path), KnownPath.init(encoded:))
    }

    package func known(id: Bytes32) throws -> KnownVault? {
        try load("vaults/" + id.hex, KnownVault.init(encoded:))
    }

    /// Records `vault` as what is at `path`. `earlier` is what was known of that path.
    package func remember(_ vault: Vault, at path: String, earlier: KnownPath? = nil) throws {
        let record = KnownPath(vault, after: earlier)
        let name = "paths/" + Self.name(forPath: path)
        guard record != earlier else { return }
        // Every write changes the revision, and losing it only loses a warning, so it is not worth an fsync.
        if earlier?.id == vault.id, overwriteStart(of: name, with: record.encoded) { return }
        try save(name) { record.encoded }
    }

    /// Records `recipients` as the newest, unless another process has meanwhile recorded one that it does not follow.
    package func remember(_ recipients: Recipients) throws {
        try save("vaults/" + recipients.roster.id.hex) {
            guard var known = try known(id: recipients.roster.id) else { return KnownVault(recipients).encoded }
            let seen = try? known.recipients().roster
            // Where the stored roster is damaged, any roster that includes its newest change replaces it.
            let isNewer = seen.map { $0.head != recipients.roster.head && recipients.roster.supersedes($0) }
            guard isNewer ?? recipients.roster.contains(known.head) else { return nil }
            known.remember(recipients)
            return known.encoded
        }
    }

    /// Accepts `vault` as it is: its id, its side of a fork, and its signer. A known removal is never forgotten for
    /// an older copy.
    package func accept(_ vault: Vault, at path: String) throws {
        try save("vaults/" + vault.id.hex) {
            var known = (try? known(id: vault.id)) ?? KnownVault(vault.recipients)
            if let newer = try? known.recipients().roster, newer.supersedes(vault.roster) {
                if vault.signer(revokedUnder: newer) != nil, !known.acceptedFiles.contains(vault.digest) {
                    known.acceptedFiles.append(vault.digest)
                }
            } else {
                known.remember(vault.recipients)
            }
            known.isAccepted = true
            return known.encoded
        }
        try remember(vault, at: path)
    }

    /// Returns false where the record is not there, or cannot be written.
    func overwriteStart(of name: String, with bytes: Bytes) -> Bool {
        guard let folder else { return false }
        return (try? File.updating(Path.join(folder, name)).write(bytes, at: 0)) != nil
    }

    func load<Value>(_ name: String, _ decode: (Bytes) throws -> Value) throws -> Value? {
        guard let folder else { return nil }
        let path = Path.join(folder, name)
        // A home that cannot be entered has no state. A record that is there must be readable, or trust fails open.
        guard Path.exists(path) else { return nil }
        let bytes: Bytes
        do {
            let file = try File.reading(path)
            bytes = try file.read(at: 0, count: file.status().size)
        } catch  where error.isAboutPath {
            throw VaultError.untrusted(.unreadableState(path: path))
        }
        guard let value = try? decode(bytes) else { throw VaultError.untrusted(.unreadableState(path: path)) }
        return value
    }

    /// Replaces one record under a lock. Nil from `content` leaves it alone.
    package func save(_ name: String, _ content: () throws -> Bytes?) throws {
        guard let folder else { throw VaultError.noHome }
        let path = Path.join(folder, name)
        try Path.makeFolders(Path.folder(of: path))
        let lock = try LockedFolder(Path.folder(of: path))
        guard let bytes = try content() else { return }
        let staged = try StagedFile(for: Path.name(of: path), in: lock)
        try staged.file.write(bytes)
        try staged.flush()
        try staged.replace()
    }
}
