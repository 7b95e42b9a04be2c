import VaultCore
import VaultCrypto
import VaultSystem

/// A vault that no file holds, under a key of its own. It lets a program's tests run the real rules.
final class MemoryCopy: VaultCopy {
    private let key = KeyPair.random()
    private var vault: Vault?

    var status: FileStatus? { nil }

    func current() -> Vault? { vault }

    func refresh() {}

    func draft() throws -> Draft {
        let recipients = try vault?.recipients ?? Recipients(founder: "memory", key: key, time: .now())
        return try Draft(base: vault, recipients: recipients, key: key, time: .now())
    }

    func seal(_ draft: Draft) throws -> Vault { try draft.sealed() }

    func lock() -> VaultFile.Lock? { nil }

    func didWrite(_ revision: Revision) { vault = revision.vault }
}
