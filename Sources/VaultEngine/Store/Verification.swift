import VaultCore
import VaultSystem

/// The result of checking every byte of a vault.
package struct Verification: Sendable {
    package let lost: [LostRange]
    package let intactCount: Int
    package let pageCount: Int
    package let areLocalEntriesDamaged: Bool

    /// With `salvage`, also writes every entry of every sound page, history included, to a new file there, which has
    /// the same id and members. The vault may then have been cut short or added to.
    package init(_ setup: Setup, salvagingTo salvage: String?, progress: (_ done: Int, _ total: Int) -> Void) throws {
        let shared = try SharedCopy(setup, anySize: salvage != nil)
        let vault = shared.vault
        if let salvage {
            guard !Path.exists(salvage) else { throw VaultError.fileExists(path: salvage) }
            var draft = try shared.draft()
            draft.rebase(onto: nil)
            lost = try vault.inspect(progress: progress) { try draft.store($0) }
            try VaultFile(salvage).create(draft.sealed(after: max(vault.revision, shared.highestRevision)).file.source)
        } else {
            lost = try vault.inspect(progress: progress)
        }
        intactCount = vault.entryCount - lost.reduce(0) { $0 + $1.count }
        pageCount = vault.pageCount
        defer { withExtendedLifetime(shared) {} }
        areLocalEntriesDamaged = try lost.isEmpty && LocalCopy(beside: shared).current()?.inspect().isEmpty == false
    }
}
