import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// Opens an SSH key that has a passphrase. `ssh-add` decrypts it and hands it to an agent, and for one request that
/// agent is this process. The user's own ssh-agent takes no part.
struct SSHAdd {
    private static let program = "ssh-add"
    private static let largestRequest = 1 << 16

    let key: LockedSSHKey
    let variables: Variables

    /// `ssh-add` asks, on the terminal or through the user's `SSH_ASKPASS`.
    func openByAsking(path: String?) throws -> SSHKey {
        var settings: [String: String] = [:]
        if Terminal() == nil {
            guard variables.isSet("SSH_ASKPASS") else { throw VaultError.locked(.keyFileNeedsPassphrase) }
        } else if variables["SSH_ASKPASS_REQUIRE"] == nil {
            // Its standard input is no terminal, so on a desktop it would look for a dialog.
            settings["SSH_ASKPASS_REQUIRE"] = "never"
        }
        let key = try run(at: Rendezvous(variables: variables), path: path.flatMap(nameable), settings: settings)
        guard let key else { throw VaultError.locked(.keyFileNeedsPassphrase) }
        return key
    }

    /// The passphrase lies in a pipe, which a script passes on. Asked again, it has nothing, and `ssh-add` gives up.
    func open(with passphrase: Passphrase) throws -> SSHKey {
        let meeting = try Rendezvous(variables: variables, script: "#!/bin/sh\ncommand -p cat <&3\n")
        let settings = ["SSH_ASKPASS": meeting.scriptPath, "SSH_ASKPASS_REQUIRE": "force"]
        let key = try run(at: meeting, path: nil, settings: settings, files: [3: .secretInput(passphrase.asTyped)])
        guard let key else { throw VaultError.locked(.wrongPassphrase) }
        return key
    }

    /// The prompt names a file only if `ssh-add` reads it itself, and it refuses some that we take.
    private func nameable(_ path: String) -> String? {
        guard let status = FileStatus(path: path), status.kind == .regular, status.permissions & 0o077 == 0,
            (try? File.reading(path).readAll(limit: Self.largestRequest)) == key.text
        else { return nil }
        return try? Path.absolute(path)
    }

    /// Nil where it ends without sending a key.
    private func run(
        at meeting: Rendezvous, path: String?, settings: [String: String], files: [Int32: File] = [:]
    ) throws -> SSHKey? {
        try variables.require(program: Self.program, for: .sshAdd)
        let settings = settings.merging(["SSH_AUTH_SOCK": meeting.socketPath]) { $1 }
        let kept = variables.itemsWithoutKeys.filter { item in
            !settings.keys.contains { item.starts(with: ($0 + "=").utf8) }
        }
        let environment = Variables(items: kept + settings.map { Bytes("\($0.key)=\($0.value)".utf8) })
        let (child, lifeline) = try ChildProcess.piped(
            [Self.program, "-q", "-k", path ?? "-"], variables: environment,
            files: files.merging([0: .secretInput(key.text)]) { $1 })
        defer { withExtendedLifetime((meeting, lifeline)) {} }
        do {
            guard let connection = try meeting.accept(while: lifeline) else { throw fault(.failed) }
            let opened = try receiveKey(from: connection)
            _ = try? child.wait()
            return opened
        } catch {
            child.stop()
            throw error
        }
    }

    private func receiveKey(from connection: File) throws -> SSHKey? {
        let head = try connection.read(atMost: 4)
        guard !head.isEmpty else { return nil }
        let size = head.reduce(0) { $0 << 8 | Int($1) }
        guard size <= Self.largestRequest else { throw fault(.otherKey) }
        let request = try connection.readSecret(atMost: size)
        guard let opened = try? request.lend({ try SSHKey(addRequest: $0) }), opened.publicKey == key.publicKey else {
            throw fault(.otherKey)
        }
        let success: Bytes = [6]
        try? success.withUnsafeBytes { try LocalSocket(connection).send($0) }
        return opened
    }

    private func fault(_ cause: KeeperFault.Cause) -> VaultError { .locked(.keeper(KeeperFault(.sshAdd, cause))) }
}
