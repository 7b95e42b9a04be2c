import VaultCore
import VaultSystem

/// One member's own entries beside one shared vault: an ordinary vault that only this machine has.
final class LocalCopy: VaultCopy {
    private let shared: SharedCopy
    /// Nil where there is no home folder.
    private let file: VaultFile?
    private var vault: Vault?
    private(set) var status: FileStatus?
    private var isRead = false

    init(beside shared: SharedCopy) {
        self.shared = shared
        // The key that the member joined with names the file, so that it stays the same after `passwd`.
        let name =
            "local/\(shared.vault.id.hex)-\((shared.member?.origin ?? shared.key.publicKey).fingerprint).vault"
        file = shared.setup.dataFolder.map { VaultFile(Path.join($0, name)) }
    }

    func current() throws -> Vault? {
        if !isRead { try read() }
        return vault
    }

    func refresh() {
        if isRead, let file, FileStatus(path: file.path) != status { isRead = false }
    }

    func draft() throws -> Draft {
        let key = shared.key
        let time = shared.setup.now()
        if let vault = try current(), vault.roster.founder == key.publicKey {
            return try Draft(base: vault, recipients: vault.recipients, key: key, time: time)
        }
        // After `passwd` the old key founded it, and the entries move to a vault of the new key's.
        let own = try Recipients(founder: shared.member?.name ?? "local", key: key, time: time)
        return try Draft(base: vault, recipients: own, key: key, time: time)
    }

    /// A founding roster is new each time, so a draft that was begun before the file existed takes the file's.
    func seal(_ draft: Draft) throws -> Vault {
        guard let vault, vault.roster.founder == shared.key.publicKey, vault.id != draft.recipients.roster.id else {
            return try draft.sealed()
        }
        var draft = draft
        draft.adopt(vault.recipients)
        return try draft.sealed()
    }

    func lock() throws -> VaultFile.Lock? {
        guard let file else { throw VaultError.noHome }
        try Path.makeFolders(Path.folder(of: file.path))
        return try file.lock()
    }

    func didWrite(_ revision: Revision) { isRead = false }

    private func read() throws {
        isRead = false
        vault = nil
        status = nil
        if let file, Path.exists(file.path) {
            let (sealed, status) = try file.read()
            let key = shared.key
            let opener =
                sealed.hasSlot(for: key)
                ? key : shared.recipients.roster.predecessors(of: key).first(where: sealed.hasSlot) ?? key
            let found = try Vault(sealed, key: opener)
            guard found.roster.founder == opener.publicKey else { throw VaultError.untrusted(.unknownVault) }
            vault = found
            self.status = status
        }
        isRead = true
    }
}
