import VaultCore
import VaultCrypto

/// A file opened only so that a person can accept it. No entry can be read through it.
package struct TrustReview {
    private let opened: UnlockedFile
    /// The newest roster that this machine has seen, whether or not the file agrees with it.
    private let seen: Roster?
    private let pin: Bytes32?

    /// The rules of trust are skipped, but pins still count: `pin`, or else `VAULT_ID`, and the key's own.
    package init(_ setup: Setup, pin: Bytes32?) throws {
        self.pin = try pin ?? setup.pin()
        // Accepting a file is also how damaged state is written anew.
        opened = try UnlockedFile(VaultFile(setup.locateVault()), setup) { try? LocalState(setup).known(id: $0) }
        seen = try? opened.known?.recipients().roster
        guard try (opened.pins() + [pin].compactMap { $0 }).allSatisfy(opened.vault.roster.contains) else {
            throw VaultError.untrusted(.pinMissing)
        }
    }

    package var info: VaultInfo { VaultInfo(opened.vault, path: opened.file.path) }

    /// Those whose removal or demotion this copy undoes.
    package var revivedMembers: [String] {
        Set(seen?.revocations(undoneBy: opened.vault.roster).map(\.name) ?? []).sorted()
    }

    package var isSignerRevoked: Bool {
        guard let seen else { return false }
        return seen.supersedes(opened.vault.roster) && opened.vault.signer(revokedUnder: seen) != nil
    }

    /// Whether the pin is enough, with no question. A removed member knows the id too, so only a pin from a fork's own
    /// side vouches for undoing a removal.
    package var isVouchedFor: Bool {
        guard let pin else { return false }
        return revivedMembers.isEmpty || seen?.contains(pin) == false
    }

    package func accept() throws { try LocalState(opened.setup).accept(opened.vault, at: opened.file.path) }
}
