import VaultCore

/// The secrets in a vault file.
///
/// It is thread-safe, and safe beside other processes, whose changes every call sees. Calls block, one at a time;
/// from asynchronous code use `AsyncSecretStore`. It never prompts or prints.
public final class SecretStore: SecretStoring {
    private let adapter: StoreAdapter

    private init(adapter: StoreAdapter) { self.adapter = adapter }

    /// Opens a vault that `vault init` made.
    ///
    /// - Parameters:
    ///   - path: The file. Nil finds it as the command line does.
    ///   - namespace: The namespace of keys that have none, and all that `deleteAll` deletes.
    ///   - key: Where the key comes from. Nil finds it as the command line does, without the prompt.
    ///   - options: Passphrases of protected entries, syncing and warnings.
    public static func open(
        path: String? = nil, namespace: String? = nil, key: (any KeyProviding)? = nil, options: Options = Options()
    ) throws(SecretStoreError) -> SecretStore {
        try translating {
            if let namespace { _ = try EntryName(namespace) }
            return SecretStore(adapter: try StoreAdapter(path: path, namespace: namespace, key: key, options: options))
        }
    }

    /// Makes all of `body`'s changes in one write, which is on disk when this returns. `body` may run more than once.
    public func transaction<Outcome>(_ body: (inout SecretTransaction) throws -> Outcome) throws -> Outcome {
        try adapter.transaction(body)
    }

    /// Deletes every entry in the store's namespace: the shared ones in one write, then this device's in another.
    /// A store without a namespace refuses.
    public func deleteAll() throws(SecretStoreError) { try adapter.deleteAll() }

    /// From now on refuses keys that no registered catalog lists.
    public func register(_ catalog: SecretCatalog) throws(SecretStoreError) { try adapter.register(catalog) }

    /// Does what `vault sync` does.
    public func sync() throws(SecretStoreError) { try adapter.sync() }
}

extension SecretStore {
    /// What else a program can decide about a store.
    public struct Options: Sendable {
        /// Gives a protected entry's passphrase, or nil to refuse. It is called at every read and write of one, unless
        /// `VAULT_PROTECT_PASSPHRASE` is set. `isNew` means that the answer becomes the passphrase.
        public var protectPassphrase: (@Sendable (_ name: String, _ isNew: Bool) -> String?)?
        /// How hard it is made to guess the passphrase of an entry that becomes protected.
        public var protectionCost: ProtectionCost = .moderate
        /// Syncs after each write, while the file has fewer bytes than this. A sync that fails or is left out is a
        /// warning, since the write itself is done.
        public var syncAfterWritesBelow: Int?
        /// Hears what the command line would print as a warning, such as that the file is an older copy.
        public var onWarning: (@Sendable (_ message: String) -> Void)?
        /// Takes the place of the process's environment: `HOME`, `PATH`, `VAULT_FILE`, `VAULT_KEY` and the rest.
        public var environment: [String: String]?

        /// The defaults.
        public init() {}
    }

    /// The work that Argon2id does, as `--kdf` names it.
    public enum ProtectionCost: Sendable {
        /// 64 MiB and 2 passes.
        case interactive
        /// 256 MiB and 3 passes.
        case moderate
        /// 1 GiB and 4 passes.
        case sensitive
    }
}
