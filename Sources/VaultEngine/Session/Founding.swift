import VaultCore
import VaultCrypto
import VaultSystem

/// A vault about to be made, for `init` and `migrate`.
package struct Founding {
    package let path: String
    private let setup: Setup
    private let key: KeyPair
    private let team: Team

    /// Finds or asks for the founder's key. `usesKeyFile` takes the default key file, and makes it if needed.
    package init(_ setup: Setup, path: String, name: String?, cost: KDFCost, usesKeyFile: Bool) throws(VaultError) {
        (self.setup, self.path) = (setup, path)
        guard try setup.pin() == nil else { throw .untrusted(.pinnedKeyCannotFound) }
        let name = try Label.normalized(name ?? setup.variables["USER"] ?? "owner", as: "a member's name")
        var passphrase: Passphrase?
        switch usesKeyFile ? try Self.defaultKey(setup) : try Credential.explicit(in: setup) {
        case .key(let given):
            guard given.pin == nil else { throw .untrusted(.pinnedKeyCannotFound) }
            key = given.pair
        case .lockedKey(let locked): key = try setup.open(locked)
        case .passphrase(let given): (key, passphrase) = (.random(), given)
        case nil:
            (key, passphrase) = (.random(), try setup.newPassphrase(for: .newVault, variables: ["VAULT_PASSPHRASE"]))
        }
        team = try Team(founder: name, key: key, passphrase: passphrase.map { ($0, cost) }, time: setup.now())
    }

    private static func defaultKey(_ setup: Setup) throws(VaultError) -> Credential? {
        guard let path = setup.defaultKeyFile else { throw .noHome }
        if !Path.exists(path) {
            try system(Path.makeFolders(Path.folder(of: path)))
            do {
                try KeyText.secret(PinnedKey(.random())).write(to: path)
                setup.interaction.notice(.madeKeyFile(path: path))
            } catch .fileExists {}
        }
        return try Credential.defaultKey(in: setup)
    }

    /// Plaintext may replace a vault only by an attack or a mistake. Sealing it would get around the signature.
    package static func requireNeverSealed(_ path: String, setup: Setup) throws(VaultError) {
        guard try LocalState(setup).known(path: path) == nil else { throw .untrusted(.plaintextAtKnownPath) }
    }

    /// Makes an empty vault. It never overwrites.
    package func create() throws(VaultError) -> Vault {
        let vault = try sealed([])
        try VaultFile(path).create(vault.file.source)
        remember(vault)
        return vault
    }

    /// Puts a vault of `entries` in place of the plaintext that had `status`, once it has been read back and compared.
    package func replacePlaintext(_ status: FileStatus, with entries: [NamedContent]) throws(VaultError) -> Vault {
        try Self.requireNeverSealed(path, setup: setup)
        let vault = try sealed(entries)
        let isReplaced = try VaultFile(path).lock().replace(status, with: vault.file.source, keepingMode: false) {
            staged throws(VaultError) in
            let written = try Vault(staged.read().file, key: key)
            guard written.entryCount == entries.count else { throw .damaged(.entry) }
            for entry in entries where try written.entry(entry.name)?.current() != entry.content.validated() {
                throw .damaged(.entry)
            }
        }
        guard isReplaced else { throw .keptChanging(path: path) }
        remember(vault)
        return vault
    }

    private func sealed(_ entries: [NamedContent]) throws(VaultError) -> Vault {
        var draft = try Draft(base: nil, team: team, key: key, time: setup.now())
        for entry in entries { try draft.put(entry.content, at: entry.name) }
        return try draft.sealed()
    }

    private func remember(_ vault: Vault) {
        try? LocalState(setup).remember(vault.team)
        try? LocalState(setup).remember(vault, at: path)
    }
}

extension KeyText {
    /// Makes a key file of mode 0600. It never overwrites.
    package func write(to path: String) throws(VaultError) {
        do {
            try line.lend { text throws(SystemError) in try PrivateFile.write(text, to: path, replacing: false) }
        } catch {
            throw error.isAlreadyThere ? .fileExists(path: path) : .system(error)
        }
    }
}
