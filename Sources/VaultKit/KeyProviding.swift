import VaultCore
import VaultCrypto
import VaultEngine
import VaultSystem

/// Says what opens a vault. Write your own to fetch a key from a key service or a hardware token.
public protocol KeyProviding: Sendable {
    /// Called once, when a store opens. `id` is what `vault info` shows; nothing has vouched for the file yet.
    func key(forVault id: String) throws -> KeySource
}

/// A key, a passphrase, or where to get one. It is the provider that always gives itself.
public struct KeySource: KeyProviding, CustomReflectable {
    fileprivate enum Origin {
        case text(SecretBytes)
        case file(String)
        case command(String)
        case passphrase(Passphrase)
        case agent
    }

    private let origin: Origin
    /// Of a locked key or an SSH key.
    private let keyPassphrase: Passphrase?

    fileprivate init(_ origin: Origin, keyPassphrase: String? = nil) {
        self.origin = origin
        self.keyPassphrase = keyPassphrase.map { Passphrase(SecretBytes(copying: $0)) }
    }

    /// This source, for any vault.
    public func key(forVault id: String) -> KeySource { self }

    /// Empty, so that printing a source shows no secret.
    public var customMirror: Mirror { Mirror(self, children: []) }

    /// Nil for the agent.
    fileprivate func credential(_ setup: Setup) throws -> Credential? {
        let credential: Credential? =
            switch origin {
            case .text(let text): try Credential(keyText: text, source: "the key text")
            case .file(let path): try Credential(keyFile: path, source: "the key provider")
            case .command(let command): try Credential(keyCommand: command, variables: setup.variables)
            case .passphrase(let passphrase): .passphrase(passphrase)
            case .agent: nil
            }
        guard case .closedKey(let closed) = credential, let keyPassphrase else { return credential }
        return .key(try setup.open(closed, passphrase: keyPassphrase))
    }
}

extension KeyProviding where Self == KeySource {
    /// A key as `vault keygen` prints it or an OpenSSH private key, and its passphrase if it has one.
    public static func text(_ key: String, passphrase: String? = nil) -> KeySource {
        KeySource(.text(SecretBytes(copying: key)), keyPassphrase: passphrase)
    }

    /// A key in a file, and its passphrase if it has one.
    public static func file(_ path: String, passphrase: String? = nil) -> KeySource {
        KeySource(.file(path), keyPassphrase: passphrase)
    }

    /// A shell command that prints the key. It shares the program's standard error.
    public static func command(_ command: String) -> KeySource { KeySource(.command(command)) }

    /// A passphrase of the vault. Opening then runs Argon2id.
    public static func passphrase(_ passphrase: String) -> KeySource {
        KeySource(.passphrase(Passphrase(SecretBytes(copying: passphrase))))
    }

    /// The key that `vault unlock` gave to the agent. An open store keeps it after `vault lock`.
    public static var agent: KeySource { KeySource(.agent) }
}

extension Setup {
    /// Asks `provider` about the vault that this finds, and gives its answer to no other.
    mutating func takeKey(from provider: any KeyProviding) throws {
        let id = try vaultID()
        let source: KeySource
        do { source = try provider.key(forVault: id.hex) } catch {
            // The program's own error may hold a secret.
            throw error as? SecretStoreError
                ?? SecretStoreError.locked(reason: "the key provider threw \(type(of: error))")
        }
        provide(try source.credential(self), forVault: id)
    }
}
