import VaultCore
import VaultSystem

extension EntryStore {
    /// The shared entries alone, for reading: what a teammate or CI gets.
    package var withoutLocalEntries: EntryStore { EntryStore(reading: copy(.shared), like: self) }

    /// The shared entries as `change` would leave them, for reading. Nothing is written.
    package func preview(_ change: (inout Transaction) throws -> Void) throws -> EntryStore {
        var transaction = Transaction(self, scope: .shared)
        try change(&transaction)
        return EntryStore(reading: SnapshotCopy(try transaction.outcome()), like: self)
    }
}

/// One revision that can only be read.
final class SnapshotCopy: VaultCopy {
    private let vault: Vault?

    init(_ vault: Vault?) { self.vault = vault }

    var status: FileStatus? { nil }
    func current() -> Vault? { vault }
    func refresh() {}
    func draft() throws -> Draft { throw VaultError.roleTooLow(needed: .writer) }
    func seal(_ draft: Draft) throws -> Vault { throw VaultError.roleTooLow(needed: .writer) }
    func lock() -> VaultFile.Lock? { nil }
    func didWrite(_ revision: Revision) {}
}
