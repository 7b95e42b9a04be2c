import VaultEngine
import VaultSystem
import VaultText

/// Where this user's keys, agents and keyrings are, by their real paths.
struct PrivatePlaces {
    /// Hidden with all that is in them, whatever the command line says.
    let sealed: [String]
    /// Hidden too, but for what the command line names inside them, such as `~/.ssh/known_hosts`.
    let folders: [String]
    /// Those of `sealed` that `vault` may make while the command runs.
    let ownFolders: [String]
    /// The files that hold a key or a passphrase, which may have no path any more.
    let keyFiles: [FileStatus]

    init(_ setup: Setup, home: String?) {
        let variables = setup.variables
        let runtime = variables["XDG_RUNTIME_DIR"] ?? "/run/user/\(CurrentProcess.user)"
        let own = [setup.configFolder, setup.stateFolder, setup.dataFolder, runtime + "/vault"]
        // Another shell of the same user may lack the XDG variables, and keep its key in the usual place.
        let usual = [".config/vault", ".local/state/vault", ".local/share/vault"].map { name in
            home.map { Path.join($0, name) }
        }
        let named = [
            "VAULT_KEY_FILE", "VAULT_PASSPHRASE_FILE", "VAULT_NEW_PASSPHRASE_FILE", "VAULT_ENTRY_PASSPHRASE_FILE",
            "VAULT_PROTECT_PASSPHRASE_FILE", "SSH_AUTH_SOCK",
        ]
        let bus = variables["DBUS_SESSION_BUS_ADDRESS"]?.split { ":,;".contains($0) }
            .first { $0.hasPrefix("path=") }.map { String($0.dropFirst("path=".count)) }
        let keyrings = setup.dataFolder.map { Path.folder(of: $0) + "/keyrings" }
        let others = [setup.keyFile, setup.defaultKeyFile, bus, runtime + "/bus", runtime + "/keyring", keyrings]
        keyFiles = ([setup.keyFile, setup.defaultKeyFile] + named.map { variables[$0] })
            .compactMap { $0.flatMap { FileStatus(path: $0) } }.filter { $0.kind == .regular }
        ownFolders = Self.real(own)
        sealed = ownFolders + Self.real(usual + named.map { variables[$0] } + others)
        folders = Self.real([runtime, variables["GNUPGHOME"], home.map { $0 + "/.ssh" }, home.map { $0 + "/.gnupg" }])
    }

    private static func real(_ paths: [String?]) -> [String] {
        paths.compactMap { $0.flatMap { try? RealPath($0).path } }
    }
}
