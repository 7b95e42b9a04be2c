import VaultCore
import VaultSystem

extension Merger {
    /// For someone who may no longer write, and so cannot sign a merge: takes `copy` as it is, once their own file is safe
    /// beside it. A writer can merge that file later.
    func replaceKeepingAside(with copy: Vault) throws -> MergeSummary {
        guard copy.roster.supersedes(shared.recipients.roster) else { throw VaultError.roleTooLow(needed: .writer) }
        let own = shared.vault
        let aside = "\(shared.path).unsynced-\(own.digest.hex.prefix(8))"
        if !Path.exists(aside) { try VaultFile(aside).create(own.file.source) }
        let unasked: Consent = { _ in }
        var summary = try write(consent: unasked) {
            guard shared.vault.digest == own.digest else { throw VaultError.keptChanging(path: shared.path) }
            return [try merged(copy, copy)]
        }[0]
        shared.forgetHigherRevisions()
        summary.incoming = try own.names(differingIn: copy)
        summary.changesFile = true
        notifier.tell(.keptAside(path: aside))
        return summary
    }
}
