import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// How a key file keeps its key.
package enum KeyKeeping: Equatable, Sendable {
    case plain
    case passphrase(KDFCost)
    case keyring
    case age(identity: String)
}

/// Why a key file was left as it is.
package enum KeyFileError: Error, Equatable, Sendable {
    case noKeyFile
    /// The key in use comes from this variable.
    case notInAFile(variable: String)
    case notYours(path: String)
    case sshKey(path: String)
    case unusableIdentity
    case keeper(KeeperFault)
    case changedMeanwhile(path: String)
    case notReadBack(path: String)
}

/// The key file in use, opened so that it can keep its key in another way.
package struct KeyFile {
    package let path: String
    private let setup: Setup
    private let status: FileStatus
    private let text: SecretBytes
    private let credential: Credential
    private var keepers: Keepers { Keepers(variables: setup.variables) }

    package init(_ setup: Setup) throws {
        let (given, source) = try Self.locate(setup)
        self.setup = setup
        // The status is taken before the file is read, so that a change in between is noticed.
        let found = FileStatus(path: given)
        text = try Credential.keyText(inFile: given, source: source)
        credential = try Credential(keyText: text, source: "the key in " + source)
        path = try Path.absolute(Path.resolved(given))
        guard let found, found.kind == .regular, found.owner == CurrentProcess.user else {
            throw KeyFileError.notYours(path: given)
        }
        status = found
        // An SSH key must stay in the form that ssh reads.
        guard !text.lend(SSHPrivateKey.resembles) else { throw KeyFileError.sshKey(path: path) }
    }

    /// In the order of `Credential.explicit`. A passphrase in a variable may be the file's own, so it is no obstacle.
    private static func locate(_ setup: Setup) throws(KeyFileError) -> (path: String, source: String) {
        if let path = setup.keyFile { return (path, "--key-file") }
        if setup.variables.isSet("VAULT_KEY") { throw .notInAFile(variable: "VAULT_KEY") }
        if let path = setup.variables["VAULT_KEY_FILE"] { return (path, "VAULT_KEY_FILE") }
        if setup.variables.isSet("VAULT_KEY_COMMAND") { throw .notInAFile(variable: "VAULT_KEY_COMMAND") }
        guard let path = setup.defaultKeyFile, Path.exists(path) else { throw .noKeyFile }
        return (path, path)
    }

    /// The old form goes only once the new one has given the key back. Returns the keyring's item that held the key
    /// before, if that is still there.
    package func keep(_ keeping: KeyKeeping) throws -> String? {
        let keeping = try checked(keeping)
        let key = try open(credential)
        let item = Hex.encode(Random.bytes(8)) + itemSuffix
        do {
            try replace(with: newText(of: key, keeping, item: item))
        } catch {
            // The new keyring item is removed only if the file is unchanged: a write can also fail after its rename.
            if keeping == .keyring, isUnchanged, !isFailureToStore(error) { keepers.removeFromKeyring(item: item) }
            if case VaultError.locked(.keeper(let fault)) = error { throw KeyFileError.keeper(fault) }
            throw error
        }
        guard case .closedKey(.kept(let old)) = credential, case .keyring(let oldItem) = old.place else { return nil }
        return oldItem.hasSuffix(itemSuffix) && keepers.removeFromKeyring(item: oldItem) ? nil : oldItem
    }

    /// Marks a keyring item as made for this path. A copy of the file uses the same item, and must not delete it.
    private var itemSuffix: String { String(LocalState.name(forPath: path).prefix(16)) }
    private var isUnchanged: Bool { FileStatus(path: path) == status }

    private func isFailureToStore(_ error: any Error) -> Bool {
        error as? VaultError == .locked(.keeper(KeeperFault(.keyring, .failed)))
    }

    /// Fails before anything is asked for.
    private func checked(_ keeping: KeyKeeping) throws -> KeyKeeping {
        guard case .age(let given) = keeping else { return keeping }
        let identity = try Path.absolute(given)
        guard let found = FileStatus(path: identity), found.kind == .regular, !found.isSameFile(as: status),
            !identity.unicodeScalars.contains(where: \.isControl), !identity.hasPrefix("/dev/fd/")
        else { throw KeyFileError.unusableIdentity }
        return .age(identity: identity)
    }

    private func open(_ credential: Credential, passphrase: Passphrase? = nil) throws -> PinnedKey {
        switch credential {
        case .key(let key): key
        case .closedKey(let closed): try setup.open(closed, passphrase: passphrase)
        case .passphrase: throw KeyFileError.noKeyFile
        }
    }

    /// The file's next content, which has been opened once as any command would open it.
    private func newText(of key: PinnedKey, _ keeping: KeyKeeping, item: String) throws -> SecretBytes {
        var passphrase: Passphrase?
        let text: SecretBytes
        switch keeping {
        case .plain: text = KeyText.secret(key).line
        case .passphrase(let cost):
            let chosen = try newPassphrase()
            passphrase = chosen
            let pair = KeyPair(seed: key.pair.stored.secret)
            text = KeyText.locked(try LockedKey(pair, pin: key.pin, under: chosen, cost: cost)).line
        case .keyring: text = SecretBytes(copying: Bytes(try keepers.storeInKeyring(key, item: item).text.utf8))
        case .age(let identity):
            text = SecretBytes(copying: Bytes(try keepers.sealWithAge(key, identity: identity).text.utf8))
        }
        guard text.count < File.largestKeyText, let next = try? Credential(keyText: text, source: path),
            case let back = try open(next, passphrase: passphrase),
            back.pair.publicKey == key.pair.publicKey, back.pin == key.pin
        else { throw KeyFileError.notReadBack(path: path) }
        return text
    }

    /// `VAULT_PASSPHRASE` counts as it does for `keygen`, unless it is the one to be replaced.
    private func newPassphrase() throws -> Passphrase {
        var names = ["VAULT_NEW_PASSPHRASE", "VAULT_PASSPHRASE"]
        if case .closedKey(.locked) = credential { names.removeLast() }
        return try setup.newPassphrase(for: .newKeyFile, variables: names)
    }

    private func replace(with next: SecretBytes) throws {
        guard isUnchanged else { throw KeyFileError.changedMeanwhile(path: path) }
        try next.lend { try PrivateFile.write($0, to: path, replacing: true) }
        if (try? Credential.keyText(inFile: path, source: path))?.matches(next) == true { return }
        try text.lend { try PrivateFile.write($0, to: path, replacing: true) }
        throw KeyFileError.notReadBack(path: path)
    }
}
