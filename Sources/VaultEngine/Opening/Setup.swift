import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// Everything outside that decides which vault is opened, and with which key.
package struct Setup: Sendable {
    package static let fileName = "secrets.vault"

    package var variables: Variables
    package var interaction: any Interaction
    /// `--vault`.
    package var vaultPath: String?
    /// `--key-file`.
    package var keyFile: String?
    /// Takes the place of the usual search for a key.
    var providedKey: ProvidedKey?
    /// False for git's drivers, which read local state but never write it.
    package var remembers = true
    /// The shell command that git is to run as its driver. Without one, a write does not set git up.
    package var gitDriver: (@Sendable () throws -> String)?
    /// False for completion, which must not set off a token's request for a PIN or a touch.
    package var mayUseHardware = true
    package var now: @Sendable () -> Timestamp = { .now() }

    package init(variables: Variables, interaction: any Interaction) {
        self.variables = variables
        self.interaction = interaction
    }

    package var dataFolder: String? { folder("XDG_DATA_HOME", ".local/share") }
    package var configFolder: String? { folder("XDG_CONFIG_HOME", ".config") }
    package var stateFolder: String? { folder("XDG_STATE_HOME", ".local/state") }
    package var defaultKeyFile: String? { configFolder.map { Path.join($0, "key") } }

    /// The vault to use, as an absolute path whose last part may be a symlink. It need not exist.
    package func locateVault() throws -> String {
        if vaultPath == nil, !variables.isSet("VAULT_FILE"),
            let found = Path.nearest(Self.fileName, from: try Path.workingFolder())
        {
            return found
        }
        return try newVaultPath(nil)
    }

    /// The id of the vault to use. It needs no key, and nothing has vouched for it.
    package func vaultID() throws -> Bytes32 { try VaultFile(locateVault()).read().file.id }

    /// For git's drivers, which see temporary files: they never prompt, and leave local state as it is.
    package func forDriver(on path: String) -> Setup {
        var setup = self
        setup.vaultPath = path
        setup.remembers = false
        setup.interaction = Unattended()
        return setup
    }

    /// Where `init` and `clone` put a vault. A folder stands for the `secrets.vault` in it.
    package func newVaultPath(_ given: String?) throws -> String {
        if let given, FileStatus(path: given)?.kind == .folder {
            return try Path.absolute(Path.join(given, Self.fileName))
        }
        let path = given ?? vaultPath ?? variables["VAULT_FILE"] ?? dataFolder.map { Path.join($0, "default.vault") }
        guard let path else { throw VaultError.noVault(path: nil) }
        return try Path.absolute(path)
    }

    /// `VAULT_ID`.
    package func pin() throws -> Bytes32? {
        guard let text = variables["VAULT_ID"] else { return nil }
        return try Bytes32(pin: text)
    }

    private func folder(_ variable: String, _ fallback: String) -> String? {
        // The XDG rules say to ignore a relative path.
        if let base = variables[variable], Path.isAbsolute(base) { return Path.join(base, "vault") }
        return (variables["HOME"] ?? Path.accountHome()).map { Path.join($0, fallback + "/vault") }
    }
}
