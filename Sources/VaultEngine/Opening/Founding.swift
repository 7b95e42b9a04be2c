import VaultCore
import VaultCrypto
import VaultSystem

/// A vault about to be made, for `init` and `migrate`.
package struct Founding {
    package let path: String
    private let setup: Setup
    private let key: any MemberKey
    private let recipients: Recipients

    /// Finds or asks for the founder's key. `usesKeyFile` takes the default key file, and makes it if needed.
    package init(_ setup: Setup, path: String, name: String?, cost: KDFCost, usesKeyFile: Bool) throws {
        self.setup = setup
        self.path = path
        guard try setup.pin() == nil else { throw VaultError.untrusted(.pinnedKeyCannotFound) }
        let name = try Label.normalized(name ?? setup.variables["USER"] ?? "owner", as: "a member's name")
        var passphrase: Passphrase?
        switch usesKeyFile ? try Self.defaultKey(setup) : try Credential.explicit(in: setup) {
        case .key(let given):
            guard given.pin == nil else { throw VaultError.untrusted(.pinnedKeyCannotFound) }
            key = given.pair
        case .closedKey(let closed):
            guard closed.pin == nil else { throw VaultError.untrusted(.pinnedKeyCannotFound) }
            key = try setup.open(closed).pair
        case .passphrase(let given):
            key = KeyPair.random()
            passphrase = given
        case nil:
            key = KeyPair.random()
            passphrase = try setup.newPassphrase(for: .newVault, variables: ["VAULT_PASSPHRASE"])
        }
        recipients = try Recipients(
            founder: name, key: key, passphrase: passphrase.map { ($0, cost) }, time: setup.now())
    }

    private static func defaultKey(_ setup: Setup) throws -> Credential? {
        guard let path = setup.defaultKeyFile else { throw VaultError.noHome }
        if !Path.exists(path) {
            try Path.makeFolders(Path.folder(of: path))
            do {
                try KeyText.secret(PinnedKey(KeyPair.random())).write(to: path)
                setup.interaction.notice(.madeKeyFile(path: path))
            } catch VaultError.fileExists {}
        }
        return try Credential.defaultKey(in: setup)
    }

    /// Plaintext where a vault was is an attack or a mistake, and sealing it would sign what no member wrote.
    package static func requireNeverSealed(_ path: String, setup: Setup) throws {
        guard try LocalState(setup).known(path: path) == nil else { throw VaultError.untrusted(.plaintextAtKnownPath) }
    }

    /// Whether nothing is at `path`, and this machine never saw a vault there. One that went missing is to be found.
    package static func isFirst(at path: String, setup: Setup) -> Bool {
        !Path.exists(path) && (try? requireNeverSealed(path, setup: setup)) != nil
    }

    package var usesPassphrase: Bool { !recipients.locks.isEmpty }

    /// Makes an empty vault. It never overwrites.
    package func create() throws {
        let vault = try sealed([])
        try VaultFile(path).create(vault.file.source)
        remember(vault)
    }

    /// As `create`, and opens the vault without asking for its key again.
    package func createAndOpen() throws -> Store {
        try create()
        var setup = setup
        setup.vaultPath = path
        setup.provide(.key(PinnedKey(key)), forVault: recipients.roster.id)
        return try Store(setup)
    }

    /// Puts a vault of `entries` in place of the plaintext that had `status`, once it has been read back and compared.
    package func replacePlaintext(_ status: FileStatus, with entries: [NamedContent]) throws {
        try Self.requireNeverSealed(path, setup: setup)
        let vault = try sealed(entries)
        let isReplaced = try VaultFile(path).lock().replace(status, with: vault.file.source, keepingMode: false) {
            staged in
            let written = try Vault(staged.read().file, key: key)
            guard try written.entryCount == entries.count else { throw VaultError.damaged(.entry) }
            for entry in entries where try written.entry(entry.name)?.current() != entry.content.validated() {
                throw VaultError.damaged(.entry)
            }
        }
        guard isReplaced else { throw VaultError.keptChanging(path: path) }
        remember(vault)
    }

    private func sealed(_ entries: [NamedContent]) throws -> Vault {
        var draft = try Draft(base: nil, recipients: recipients, key: key, time: setup.now())
        for entry in entries { try draft.put(entry.content, at: entry.name) }
        return try draft.sealed()
    }

    private func remember(_ vault: Vault) {
        try? LocalState(setup).remember(vault.recipients)
        try? LocalState(setup).remember(vault, at: path)
    }
}

extension KeyText {
    /// Makes a key file of mode 0600. It never overwrites.
    package func write(to path: String) throws {
        try line.lend { text in
            do throws(SystemError) { try PrivateFile.write(text, to: path, replacing: false) } catch {
                throw error.isAlreadyThere ? VaultError.fileExists(path: path) : error
            }
        }
    }
}
