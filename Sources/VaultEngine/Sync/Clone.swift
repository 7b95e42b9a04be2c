import VaultCore
import VaultCrypto
import VaultSystem

/// A new copy of a vault, downloaded from a store. It gains no trust by that, and needs no key.
package struct Clone: Sendable {
    /// False where the state folder cannot be written, as on a CI runner.
    package let remembersRemote: Bool

    /// Never overwrites. `credentials` is the set that later syncs use.
    package init(_ store: RemoteStore, to path: String, credentials: EntryName?, setup: Setup) throws {
        guard FileStatus(path: path) == nil else { throw VaultError.fileExists(path: path) }
        let credential = try Credential.explicit(in: setup) ?? Credential.defaultKey(in: setup)
        let pin = try setup.pin()
        guard case .found(let bytes, let tag) = try store.object.download()
        else { throw SyncError.noObject }
        let sealed: SealedFile
        let vault: Vault?
        do {
            sealed = try SealedFile(ByteSource(bytes))
            vault = try Self.checked(sealed, with: credential, pin: pin)
        } catch let error as VaultError { throw SyncError.remoteCopy(error) }
        try VaultFile(path).create(sealed.source)

        let local = LocalState(setup)
        if (try? local.known(path: path))?.id != sealed.id {
            try? local.save("paths/" + LocalState.name(forPath: path)) {
                KnownPath(id: sealed.id, revisions: Revisions()).encoded
            }
        }
        let state = RemoteState(setup, path: path, id: sealed.id)
        remembersRemote = (try? state.set(Remote(location: store.location, credentials: credentials))) != nil
        if let vault { state.remember(tag, of: vault, in: store) }
    }

    /// Verifies the file now if a key at hand opens it without a prompt. Otherwise its first use does.
    private static func checked(_ sealed: SealedFile, with credential: Credential?, pin: Bytes32?) throws
        -> Vault?
    {
        guard case .key(let key) = credential, sealed.hasSlot(for: key.pair) else { return nil }
        let vault = try Vault(sealed, key: key.pair)
        guard [key.pin, pin].compactMap({ $0 }).allSatisfy(vault.roster.contains) else {
            throw VaultError.untrusted(.pinMissing)
        }
        try vault.checkEveryPage()
        return vault
    }
}
