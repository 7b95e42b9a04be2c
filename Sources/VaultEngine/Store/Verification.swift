import VaultCore
import VaultSystem

/// The result of checking every byte of a vault.
package struct Verification: Sendable {
    package let lost: [LostRange]
    package let intactCount: Int
    package let pageCount: Int
    /// False where some sections were only checked against their writers' signatures, and are not counted.
    package let isWholeVault: Bool
    package let areLocalEntriesDamaged: Bool

    /// With `salvage`, also writes every entry of every sound page, history included, to a new file there, which has
    /// the same id and members. The vault may then have been cut short or added to.
    package init(_ setup: Setup, salvagingTo salvage: String?, progress: (_ done: Int, _ total: Int) -> Void) throws {
        let shared = try SharedCopy(setup, Notifier(setup.interaction), anySize: salvage != nil)
        let vault = shared.vault
        var intact = 0
        if let salvage {
            guard !Path.exists(salvage) else { throw VaultError.fileExists(path: salvage) }
            try GitGuard(for: shared.opened.file, setup, Notifier(setup.interaction))?.prepare(shared, isMerge: true)
            var draft = try shared.draft()
            draft.startEmpty()
            lost = try vault.inspect(progress: progress) { entry in
                if entry.status != .removed { intact += 1 }
                if draft.writes(entry.name) { try draft.store(entry) }
            }
            let saved = try shared.seal(draft)
            // A section that this member may not write is carried over as it is.
            let damaged = saved.sections.filter { !draft.writes($0.folder) && (try? $0.checkBytes()) == nil }
            guard damaged.isEmpty else { throw VaultError.needsWriter(of: damaged.map(\.folder), in: saved.roster) }
            try VaultFile(salvage).create(saved.file.source)
        } else {
            lost = try vault.inspect(progress: progress) { if $0.status != .removed { intact += 1 } }
        }
        intactCount = intact
        isWholeVault = vault.sections.allSatisfy(\.isReadable)
        pageCount = (try? vault.pageCount) ?? 0
        areLocalEntriesDamaged = try lost.isEmpty && LocalCopy(beside: shared).current()?.inspect().isEmpty == false
    }
}
