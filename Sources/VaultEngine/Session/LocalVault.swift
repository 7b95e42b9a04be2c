import VaultCore
import VaultSystem

/// One member's own entries beside one shared vault: an ordinary vault that only this machine has.
struct LocalVault {
    /// Nil where there is no home folder.
    let file: VaultFile?
    var vault: Vault?
    var status: FileStatus?

    var isCurrent: Bool { file.map { FileStatus(path: $0.path) == status } ?? true }
}

extension Session {
    func localVault() throws(VaultError) -> LocalVault {
        if let local { return local }
        // The key that the member joined with names the file, so that it stays the same after `passwd`.
        let name = "local/\(vault.id.hex)-\((member?.origin ?? key.publicKey).fingerprint).vault"
        var found = LocalVault(file: setup.dataFolder.map { VaultFile(Path.join($0, name)) })
        if let file = found.file, Path.exists(file.path) {
            let (sealed, status) = try file.read()
            let opener =
                sealed.hasSlot(for: key) ? key : team.roster.predecessors(of: key).first(where: sealed.hasSlot) ?? key
            let vault = try Vault(sealed, key: opener)
            guard vault.roster.founder == opener.publicKey else { throw .untrusted(.unknownVault) }
            (found.vault, found.status) = (vault, status)
        }
        local = found
        return found
    }

    /// This member's local vault, if there is one.
    package func localEntries() throws(VaultError) -> Vault? { try localVault().vault }

    func transactLocally<Value, Failure>(
        _ change: (inout Draft) throws(Failure) -> Value
    ) throws(VaultError) -> Result<Value, Failure> {
        guard let file = try localVault().file else { throw .noHome }
        try system(Path.makeFolders(Path.folder(of: file.path)))
        let lock = try file.lock()
        local = nil
        defer { local = nil }
        let current = try localVault()
        // After `passwd` the old key founded it, and the entries move to a vault of the new key's.
        let own = current.vault.flatMap { $0.roster.founder == key.publicKey ? $0.team : nil }
        let team = if let own { own } else { try Team(founder: member?.name ?? "local", key: key, time: setup.now()) }
        var draft = try Draft(base: current.vault, team: team, key: key, time: setup.now())
        if own == nil, current.vault != nil { draft.resealAll() }
        let result = Result { () throws(Failure) in try change(&draft) }
        guard case .success = result, draft.hasChanges else { return result }
        let source = try draft.sealed().file.source
        if let status = current.status {
            guard try lock.replace(status, with: source) else { throw .keptChanging(path: file.path) }
        } else {
            try lock.create(source)
        }
        return result
    }
}
