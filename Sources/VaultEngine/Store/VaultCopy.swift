import VaultCore
import VaultCrypto
import VaultSystem

/// A sealed revision, with the key that is in use from then on.
struct Revision {
    let vault: Vault
    let key: any MemberKey
    /// A merge reports on members by itself.
    var isMerge = false
}

/// One vault that this machine reads and writes: the shared file, a member's local entries, or a test's memory.
protocol VaultCopy: AnyObject {
    /// The file's status when it was read. Nil where there is no file yet.
    var status: FileStatus? { get }

    /// What was last read. Nil where nothing was ever stored.
    func current() throws -> Vault?
    /// Reads the file again if another process has replaced it. This costs one `stat` otherwise.
    func refresh() throws
    /// An empty draft on what was last read.
    func draft() throws -> Draft
    func seal(_ draft: Draft) throws -> Vault
    /// Keeps other writers out until it is released. Nil where there is no file to share.
    func lock() throws -> VaultFile.Lock?
    func didWrite(_ revision: Revision)
}

extension VaultCopy {
    /// Takes the lock, reads the current file, and replaces it with what `make` gives, if anything. That is on disk
    /// when this returns. `make` must not prompt, hash a passphrase or use the network. It runs again if git, which
    /// takes no lock, replaces the file meanwhile.
    func write(_ make: () throws -> Revision?) throws {
        let lock = try lock()
        defer { withExtendedLifetime(lock) {} }
        for _ in 0..<5 {
            try refresh()
            guard let next = try make() else { return }
            if try lock?.put(next.vault.file.source, over: status) ?? true { return didWrite(next) }
        }
        throw VaultError.keptChanging(path: lock?.path ?? "")
    }
}
