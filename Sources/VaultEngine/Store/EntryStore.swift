import VaultSystem
import VaultText

/// Which of the two vaults an operation is about.
package enum Scope: Sendable {
    case shared
    /// This machine's own entries, which hide shared ones of the same name.
    case local
}

/// Shared and local entries, to be read and changed. It is not thread-safe.
package class EntryStore {
    let protection: ProtectionKeys
    let notifier: Notifier
    let now: @Sendable () -> Timestamp
    private let sharedCopy: any VaultCopy
    private let localCopy: any VaultCopy

    init(shared: any VaultCopy, local: any VaultCopy, setup: Setup, notifier: Notifier) {
        sharedCopy = shared
        localCopy = local
        protection = ProtectionKeys(setup)
        self.notifier = notifier
        now = setup.now
    }

    /// Reads `shared` alone, with the passphrases that `other` has asked for.
    init(reading shared: any VaultCopy, like other: EntryStore) {
        sharedCopy = shared
        localCopy = SnapshotCopy(nil)
        protection = other.protection
        notifier = other.notifier
        now = other.now
    }

    /// An empty store that touches no file.
    package static func inMemory() -> EntryStore {
        let setup = Setup(variables: Variables(items: []), interaction: Unattended())
        return EntryStore(shared: MemoryCopy(), local: MemoryCopy(), setup: setup, notifier: Notifier(Unattended()))
    }

    func copy(_ scope: Scope) -> any VaultCopy { scope == .shared ? sharedCopy : localCopy }

    /// Catches up with other processes.
    package func refresh() throws {
        try sharedCopy.refresh()
        try localCopy.refresh()
    }

    /// A store that outlives one operation calls this after each, since a protected entry is never cached.
    package func forgetProtectionKeys() { protection.forget() }

    /// Makes all of `body`'s changes in one write, which is on disk when this returns, or none if it throws.
    ///
    /// No lock is held while `body` runs, so it may prompt. If another writer changes something that it has read, it
    /// runs again. That happens only because the other succeeded, so the writers together always get on.
    @discardableResult
    package func transact<Value>(in scope: Scope = .shared, _ body: (inout Transaction) throws -> Value) throws -> Value
    {
        while true {
            try refresh()
            var transaction = Transaction(self, scope: scope)
            let value = try body(&transaction)
            try transaction.markCopiesOfErasedSecrets()
            if try transaction.commit() { return value }
        }
    }

    /// What must be so before a transaction takes the lock of `scope`.
    func prepareToWrite(in scope: Scope) throws {}
}
