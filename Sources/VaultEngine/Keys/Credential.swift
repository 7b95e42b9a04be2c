import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// What a user has for opening a vault. `source` names the variable or option that it came from, for errors.
package enum Credential: Sendable {
    case key(PinnedKey)
    case lockedKey(LockedKey)
    case passphrase(Passphrase)

    private static let largestSecret = 4096

    package init(keyText: UnsafeRawBufferPointer, source: String) throws {
        if SSHPrivateKey.resembles(keyText), case .open(let key) = try? SSHPrivateKey(keyText) {
            self = .key(PinnedKey(key))
            return
        }
        let text: KeyText
        do { text = try KeyText(keyText) } catch { throw VaultError.locked(.badKey(source: source, error)) }
        switch text {
        case .secret(let key): self = .key(key)
        case .locked(let key): self = .lockedKey(key)
        case .public: throw VaultError.locked(.badKey(source: source, .publicInsteadOfSecret))
        }
    }

    package init(keyText: SecretBytes, source: String) throws {
        self = try keyText.lend { text in try Credential(keyText: text, source: source) }
    }

    package init(keyFile path: String, source: String) throws {
        try self.init(keyText: Self.secret(inFile: path, source: source), source: "the key in " + source)
    }

    /// Runs a shell command that prints the key. It keeps the terminal and standard error, but not our input.
    package init(keyCommand command: String, variables: Variables) throws {
        // The shell would print the key in saying that it knows no such command.
        guard !KeyText.secretPrefixes.contains(where: command.trimmed.hasPrefix) else {
            throw VaultError.locked(.keyAsCommand)
        }
        // The command may itself hold a secret, so it travels in the environment and not in the arguments.
        let environment = Variables(items: variables.itemsWithoutKeys + [Bytes("VAULT_COMMAND=\(command)".utf8)])
        let (child, output) = try ChildProcess.piped(
            ["/bin/sh", "-c", "eval \"$VAULT_COMMAND\""], variables: environment, files: [0: File.inMemory()])
        guard let text = try? Self.secret(in: output) else {
            child.stop()
            throw VaultError.locked(.keyCommandFailed)
        }
        // Where SIGCHLD is ignored there is no status to collect, and the key's checksum has to do.
        guard (try? child.wait()) ?? .exited(0) == .exited(0) else { throw VaultError.locked(.keyCommandFailed) }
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

    /// The path is left out of the error: it may be a key that was put in the wrong variable.
    static func secret(inFile path: String, source: String) throws -> SecretBytes {
        let secret: SecretBytes?
        do { secret = try self.secret(in: File.reading(path)) } catch let error as SystemError {
            throw VaultError.locked(.unreadable(source: source, reason: error.reason))
        }
        guard let secret else { throw VaultError.locked(.unreadable(source: source, reason: "it is too large")) }
        return secret
    }

    /// Nil if there is too much.
    private static func secret(in file: File) throws -> SecretBytes? {
        var result: Result<Int, any Error> = .success(0)
        let buffer = SecretBytes(count: largestSecret) { buffer in result = Result { try file.fill(buffer) } }
        let count = try result.get()
        return count < largestSecret ? buffer.slice(0..<count) : nil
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
        let text = try Credential.secret(inFile: path, source: name + "_FILE")
        let lineEnd = text.lend { $0.last != .lineFeed ? 0 : $0.dropLast().last == .carriageReturn ? 2 : 1 }
        return Passphrase(text.slice(0..<text.count - lineEnd))
    }
}
