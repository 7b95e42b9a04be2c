import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// Something that the user should hear, though the operation goes on.
package enum Notice: Equatable, Sendable {
    case olderRevision(found: Int, seen: Int)
    case behindRevocation
    /// A change of members also took over those that this machine saw in another copy. `gaining` have more
    /// access for it.
    case caughtUpOnMembers(gaining: [Member])
    case hiddenByLocal(EntryName)
    case madeKeyFile(path: String)
}

package enum PassphrasePurpose: Equatable, Sendable {
    case vault
    /// Another copy of the vault, whose passphrase was changed.
    case otherCopy
    case keyFile
    case protected(EntryName)
    case newVault, newMember, newKeyFile
    case newProtected(EntryName)
}

/// How this module reaches a person. It never prints or prompts by itself.
package protocol Interaction: Sendable {
    /// Nil where nobody can be asked. `attempt` counts from 1, and a later one follows a wrong answer.
    func passphrase(for purpose: PassphrasePurpose, attempt: Int) throws(VaultError) -> Passphrase?
    func notice(_ notice: Notice)
}

/// For callers that must neither ask nor tell.
package struct Unattended: Interaction {
    package init() {}
    package func passphrase(for purpose: PassphrasePurpose, attempt: Int) -> Passphrase? { nil }
    package func notice(_ notice: Notice) {}
}

/// Everything outside that decides which vault is opened, and with which key.
package struct Setup: Sendable {
    package static let fileName = "secrets.vault"

    package var variables: Variables
    package var interaction: any Interaction
    /// `--vault`.
    package var vaultPath: String?
    /// `--key-file`.
    package var keyFile: String?
    /// Takes the place of the usual search for a key. An answer of nil leaves only the agent.
    package var credential: (@Sendable (SealedFile) throws(VaultError) -> Credential?)?
    /// False for git's drivers, which read local state but never write it.
    package var remembers = true
    package var now: @Sendable () -> Timestamp = { .now() }

    package init(variables: Variables, interaction: any Interaction) {
        (self.variables, self.interaction) = (variables, interaction)
    }

    package var dataFolder: String? { folder("XDG_DATA_HOME", ".local/share") }
    package var configFolder: String? { folder("XDG_CONFIG_HOME", ".config") }
    package var stateFolder: String? { folder("XDG_STATE_HOME", ".local/state") }
    package var defaultKeyFile: String? { configFolder.map { Path.join($0, "key") } }

    /// The vault to use, as an absolute path whose last part may be a symlink. It need not exist.
    package func locateVault() throws(VaultError) -> String {
        if vaultPath == nil, !variables.isSet("VAULT_FILE"),
            let found = Path.nearest(Self.fileName, from: try system(Path.workingFolder()))
        {
            return found
        }
        return try newVaultPath(nil)
    }

    /// Where `init` and `clone` put a vault. A folder stands for the `secrets.vault` in it.
    package func newVaultPath(_ given: String?) throws(VaultError) -> String {
        if let given, FileStatus(path: given)?.kind == .folder {
            return try system(Path.absolute(Path.join(given, Self.fileName)))
        }
        let path = given ?? vaultPath ?? variables["VAULT_FILE"] ?? dataFolder.map { Path.join($0, "default.vault") }
        guard let path else { throw .noVault(path: nil) }
        return try system(Path.absolute(path))
    }

    /// `VAULT_ID`.
    package func pin() throws(VaultError) -> Bytes32? {
        guard let text = variables["VAULT_ID"] else { return nil }
        return try Bytes32(pin: text)
    }

    private func folder(_ variable: String, _ fallback: String) -> String? {
        // The XDG rules say to ignore a relative path.
        if let base = variables[variable], Path.isAbsolute(base) { return Path.join(base, "vault") }
        return (variables["HOME"] ?? Path.accountHome()).map { Path.join($0, fallback + "/vault") }
    }
}
