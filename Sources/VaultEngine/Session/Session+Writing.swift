import VaultCore
import VaultCrypto

extension Session {
    /// Makes all of `change` one write, which is on disk when this returns. `change` runs under the lock, so it must
    /// not prompt, hash a passphrase or use the network. It runs again if git replaces the file meanwhile.
    @discardableResult
    package func update<Value>(
        _ scope: Scope = .shared, _ change: (inout Draft) throws(VaultError) -> Value
    ) throws(VaultError) -> Value {
        try transact(scope, change).get()
    }

    /// As `update`, for a change with errors of its own. Nothing is written after a failure.
    package func transact<Value, Failure>(
        _ scope: Scope = .shared, _ change: (inout Draft) throws(Failure) -> Value
    ) throws(VaultError) -> Result<Value, Failure> {
        guard scope == .shared else { return try transactLocally(change) }
        try requireFinishedMerge()
        return try write { () throws(VaultError) in
            var draft = try Draft(base: vault, team: teamForWriting, key: key, time: setup.now())
            let result = Result { () throws(Failure) in try change(&draft) }
            guard case .success = result, draft.hasChanges else { return (nil, result) }
            return ((try draft.sealed(after: highestRevision), draft.key), result)
        }
    }

    /// Git must never undo a removal, so an old branch catches up with it before anything is added.
    var teamForWriting: Team { verdict.isBehindRevocation ? team : vault.team }

    var highestRevision: Int { knownPath.flatMap { $0.id == vault.id ? $0.revision : nil } ?? 0 }

    /// Takes the lock, reads the current file, and replaces it with what `make` gives, if anything.
    func write<Value>(
        _ make: () throws(VaultError) -> (next: (vault: Vault, key: KeyPair)?, value: Value)
    ) throws(VaultError) -> Value {
        let lock = try file.lock()
        defer { withExtendedLifetime(lock) {} }
        for _ in 0..<5 {
            try refresh()
            let (next, value) = try make()
            guard let next else { return value }
            guard let status, try lock.replace(status, with: next.vault.file.source) else { continue }
            let bringsNewRoster = next.vault.roster.head != vault.roster.head
            (vault, self.status, identity.key) = (next.vault, nil, next.key)
            if bringsNewRoster { verdict = Trust.Verdict() }
            remember(roster: bringsNewRoster, revision: true)
            return value
        }
        throw .keptChanging(path: path)
    }

    /// A write on top of one side of a git conflict would look like its resolution, and lose the other side.
    func requireFinishedMerge() throws(VaultError) {
        guard let git = Git(file: path, variables: setup.variables) else { return }
        for side in try git.unmergedSides() {
            try refresh()
            guard let copy = try? openCopy(side, mayAsk: false), try vault.contains(copy) else {
                throw .unfinishedGitMerge
            }
        }
    }

    /// Warns where a change to a shared entry will not be seen on this machine.
    package func noticeIfHidden(_ name: EntryName, changedIn scope: Scope) {
        if scope == .shared, (try? contains(name, in: .local)) == true { notice(.hiddenByLocal(name)) }
    }
}
