import Foundation
import Synchronization
import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// A scratch machine: its own home, working folder and environment, with `vault` on `PATH` and no terminal.
package final class Sandbox: @unchecked Sendable {
    package let root: String
    /// The whole environment of what runs here. Set it before anything runs concurrently.
    package var variables: [String: String]

    package var home: String { root + "/home" }
    package var work: String { root + "/work" }
    package var vaultPath: String { path("secrets.vault") }

    /// Has `VAULT_KEY` set to a new key, and no vault yet.
    package init() throws {
        root = Project.temporaryFolder + "/vault-test-" + Hex.encode(Random.bytes(6))
        variables = [
            "HOME": root + "/home", "USER": "tester", "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1",
            "PATH": root + "/bin:" + (Variables.process["PATH"] ?? "/usr/bin:/bin"),
            "AWS_EC2_METADATA_DISABLED": "true",
            "GIT_AUTHOR_NAME": "tester", "GIT_AUTHOR_EMAIL": "tester@example.com", "GIT_COMMITTER_NAME": "tester",
            "GIT_COMMITTER_EMAIL": "tester@example.com", "VAULT_KEY": KeyPair.random().text(),
        ]
        variables["LLVM_PROFILE_FILE"] = Variables.process["VAULT_PROFILE_FILE"]
        for folder in ["home", "work", "bin"] { try Path.makeFolders(root + "/" + folder) }
        try FileManager.default.createSymbolicLink(atPath: root + "/bin/vault", withDestinationPath: Project.binary)
    }

    /// With an empty `secrets.vault` in the working folder.
    package static func withVault() throws -> Sandbox {
        let sandbox = try Sandbox()
        try sandbox.vault("init", "secrets.vault").succeed()
        return sandbox
    }

    deinit { try? FileManager.default.removeItem(atPath: root) }

    /// Relative to the working folder.
    package func path(_ name: String) -> String { Path.isAbsolute(name) ? name : work + "/" + name }

    package func read(_ name: String) throws -> Bytes { try File.reading(path(name)).readAll(limit: 1 << 30) }
    package func text(_ name: String) throws -> String { String(decoding: try read(name), as: UTF8.self) }
    package func write(_ name: String, _ text: String) throws { try write(name, Bytes(text.utf8)) }

    package func write(_ name: String, _ bytes: Bytes) throws {
        try Path.makeFolders(Path.folder(of: path(name)))
        try spawning.withLock { _ in try Data(bytes).write(to: URL(filePath: path(name))) }
    }

    package func list(_ folder: String = ".") throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: path(folder)).sorted()
    }

    /// Runs the binary. Without `input`, standard input is `/dev/null`. A nil in `with` unsets that variable.
    package func vault(_ arguments: String..., input: String? = nil, with: [String: String?] = [:]) throws -> Outcome {
        try run(["vault"] + arguments, input: input.map { Bytes($0.utf8) }, with: with)
    }

    /// Runs a script with `sh -e`.
    package func shell(_ script: String, with: [String: String?] = [:]) throws -> Outcome {
        try run(["sh", "-ec", script], with: with)
    }

    package func run(_ command: [String], input: Bytes? = nil, with: [String: String?] = [:]) throws -> Outcome {
        try start(command, input: input, with: with).finish()
    }

    package func start(_ command: [String], input: Bytes? = nil, with: [String: String?] = [:]) throws -> Running {
        try Project.requireSystem(for: command)
        return try Running(command, variables: environment(with), folder: work, input: input, terminal: nil)
    }

    /// Starts a command with a pseudo-terminal as its controlling terminal and all three streams.
    package func terminal(_ command: [String], with: [String: String?] = [:]) throws -> TerminalSession {
        try TerminalSession(command, variables: environment(with), folder: work)
    }

    /// Stores `value` exactly.
    package func put(_ name: String, _ value: String) throws { try vault("set", name, "--raw", input: value).succeed() }

    package func get(_ reference: String) throws -> String { try vault("get", reference).succeed().text }

    private func environment(_ changes: [String: String?]) -> [String: String] {
        changes.reduce(into: variables) { $0[$1.key] = $1.value }
    }
}

extension Outcome {
    package func json<Value: Decodable>(_ type: Value.Type) throws -> Value {
        try JSONDecoder().decode(type, from: Data(succeed().output))
    }
}

extension KeyPair {
    /// For tests only: the product never holds a key in a `String`.
    package func text(pin: Bytes32? = nil) -> String {
        KeyText.secret(PinnedKey(self, pin: pin)).line.lend { String(decoding: $0.dropLast(), as: UTF8.self) }
    }
}
