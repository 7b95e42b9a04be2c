import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// What a user has for opening a vault. `source` names the variable or option that it came from, for errors.
package enum Credential: Sendable {
    case key(PinnedKey)
    case closedKey(ClosedKey)
    case passphrase(Passphrase)

    fileprivate static let largestPassphraseFile = 4096

    /// `path` is the file that the text came from.
    package init(keyText: SecretBytes, source: String, path: String? = nil) throws {
        do {
            self = try keyText.lend { text throws(KeyTextFault) in try Self.read(text, path: path) }
        } catch { throw VaultError.locked(.badKey(source: source, error)) }
    }

    package init(keyFile path: String, source: String) throws {
        try self.init(keyText: Self.keyText(inFile: path, source: source), source: "the key in " + source, path: path)
    }

    private static func read(_ text: UnsafeRawBufferPointer, path: String?) throws(KeyTextFault) -> Credential {
        let parsed: KeyText
        do { parsed = try KeyText(text) } catch {
            guard error == .notAKey else { throw error }
            return try readOtherForm(text, path: path)
        }
        switch parsed {
        case .secret(let key): return .key(key)
        case .locked(let key): return .closedKey(.locked(key))
        case .public: throw .publicInsteadOfSecret
        }
    }

    private static func readOtherForm(_ text: UnsafeRawBufferPointer, path: String?) throws(KeyTextFault) -> Credential
    {
        if KeptKey.resembles(text) { return .closedKey(.kept(try KeptKey(text))) }
        guard SSHPrivateKey.resembles(text) else {
            throw text.withoutMargins.starts(with: "ssh-".utf8) ? .publicInsteadOfSecret : .notAKey
        }
        switch try SSHPrivateKey(text) {
        case .open(let key): return .key(PinnedKey(key))
        case .locked(let key): return .closedKey(.ssh(key, path: path))
        }
    }

    /// Runs a shell command that prints the key. It keeps the terminal and standard error, but not our input.
    package init(keyCommand command: String, variables: Variables) throws {
        // The shell would print the key in saying that it knows no such command.
        guard !KeyText.secretPrefixes.contains(where: command.trimmed.hasPrefix),
            !Bytes(command.utf8).withUnsafeBytes(SSHPrivateKey.resembles)
        else { throw VaultError.locked(.keyAsCommand) }
        // The command may itself hold a secret, so it travels in the environment and not in the arguments.
        let environment = Variables(items: variables.itemsWithoutKeys + [Bytes("VAULT_COMMAND=\(command)".utf8)])
        let text = try ChildProcess.secretOutput(
            of: ["/bin/sh", "-c", "eval \"$VAULT_COMMAND\""], variables: environment, input: SecretBytes(copying: []))
        guard let text else { throw VaultError.locked(.keyCommandFailed) }
        try self.init(keyText: text, source: "what the key command printed")
    }

    /// The first source that is set, in the documented order. A bad one is an error, not a reason to try the next.
    package static func explicit(in setup: Setup) throws -> Credential? {
        let variables = setup.variables
        if let path = setup.keyFile { return try Credential(keyFile: path, source: "--key-file") }
        if let text = variables.secret("VAULT_KEY") { return try Credential(keyText: text, source: "VAULT_KEY") }
        if let path = variables["VAULT_KEY_FILE"] { return try Credential(keyFile: path, source: "VAULT_KEY_FILE") }
        if let command = variables["VAULT_KEY_COMMAND"] {
            return try Credential(keyCommand: command, variables: variables)
        }
        return try variables.passphrase("VAULT_PASSPHRASE").map(Credential.passphrase)
    }

    package static func defaultKey(in setup: Setup) throws -> Credential? {
        guard let path = setup.defaultKeyFile, Path.exists(path) else { return nil }
        return try Credential(keyFile: path, source: path)
    }

    static func keyText(inFile path: String, source: String) throws -> SecretBytes {
        try secret(inFile: path, source: source, below: File.largestKeyText)
    }

    /// The path is left out of the error: it may be a key that was put in the wrong variable.
    fileprivate static func secret(inFile path: String, source: String, below limit: Int) throws -> SecretBytes {
        let secret: SecretBytes?
        do { secret = try File.reading(path).readSecret(below: limit) } catch let error as SystemError {
            throw VaultError.locked(.unreadable(source: source, reason: error.reason))
        }
        guard let secret else { throw VaultError.locked(.unreadable(source: source, reason: "it is too large")) }
        return secret
    }
}

extension Variables {
    package func secret(_ name: String) -> SecretBytes? {
        var secret: SecretBytes?
        lend(name) { secret = SecretBytes(copying: $0) }
        return secret
    }

    /// The variable `name`, else the file that `name_FILE` points to, without its last line end.
    package func passphrase(_ name: String) throws -> Passphrase? {
        if let text = secret(name) { return Passphrase(text) }
        guard let path = self[name + "_FILE"] else { return nil }
        let text = try Credential.secret(inFile: path, source: name + "_FILE", below: Credential.largestPassphraseFile)
        let lineEnd = text.lend { $0.last != .lineFeed ? 0 : $0.dropLast().last == .carriageReturn ? 2 : 1 }
        return Passphrase(text.slice(0..<text.count - lineEnd))
    }
}
