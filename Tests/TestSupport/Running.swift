import Synchronization
import VaultLibc
import VaultSystem
import VaultText

/// Held while a file is written or a process starts. A child that inherits a script's open descriptor makes it busy.
let spawning = Mutex(())

package struct TestFailure: Error, CustomStringConvertible {
    package let description: String

    package init(_ description: String) { self.description = description }
}

/// How a command ended.
package struct Outcome: Sendable {
    /// 128 and the signal's number, where one killed it.
    package let status: Int32
    package let signal: Int32?
    package let output: Bytes
    package let errors: String

    package var text: String { String(decoding: output, as: UTF8.self) }
    package var lines: [String] { text.split(separator: "\n").map(String.init) }

    /// Throws unless the status is 0.
    @discardableResult
    package func succeed() throws -> Outcome {
        guard status == 0 else { throw TestFailure("exit \(status): \(errors)\(text.prefix(2000))") }
        return self
    }
}

/// A started command, in a session of its own so that it cannot reach the developer's terminal.
package final class Running: Sendable {
    package let id: Int32
    private let output: File
    private let errors: File

    init(_ command: [String], variables: [String: String], folder: String, input: Bytes?, terminal: String?) throws {
        output = try Self.unnamedFile([])
        errors = try Self.unnamedFile([])
        let source = try input.map(Self.unnamedFile) ?? File.reading("/dev/null")
        var actions = SpawnSettings.blankActions
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for (number, file) in [source, output, errors].enumerated() {
            if let terminal {
                posix_spawn_file_actions_addopen(&actions, Int32(number), terminal, O_RDWR, 0)
            } else {
                // Children that share a stream must not overwrite each other.
                if number > 0 { _ = fcntl(file.descriptor, F_SETFL, O_APPEND) }
                posix_spawn_file_actions_adddup2(&actions, file.descriptor, Int32(number))
            }
        }
        shim_spawn_in_folder(&actions, folder)
        var attributes = SpawnSettings.blankAttributes
        var none = sigset_t()
        var all = sigset_t()
        posix_spawnattr_init(&attributes)
        defer { posix_spawnattr_destroy(&attributes) }
        sigemptyset(&none)
        sigfillset(&all)
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setsigdefault(&attributes, &all)
        posix_spawnattr_setflags(
            &attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | SpawnSettings.newSession))
        guard let path = Variables(variables).find(program: command[0]) else {
            throw TestFailure("\(command[0]) is not installed")
        }
        let lists = [command, variables.map { "\($0.key)=\($0.value)" }].map { $0.map { strdup($0) } + [nil] }
        defer { for pointer in lists.joined() { free(pointer) } }
        var id: pid_t = 0
        let code = spawning.withLock { _ in shim_spawn(&id, path, &actions, &attributes, lists[0], lists[1]) }
        withExtendedLifetime(source) {}
        guard code == 0 else { throw SystemError("run", path, code: code) }
        self.id = id
    }

    private static func unnamedFile(_ content: Bytes) throws -> File {
        var template = Array("/tmp/vault-stream-XXXXXX".utf8CString)
        let descriptor = spawning.withLock { _ in
            let descriptor = mkstemp(&template)
            _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
            return descriptor
        }
        guard descriptor >= 0, unlink(template) == 0 else { throw TestFailure("no temporary file") }
        let file = try File(owning: descriptor, name: "a test's stream")
        try file.write(content, at: 0)
        return file
    }

    /// What it has written to standard output so far.
    package func outputSoFar() throws -> Bytes { try output.read(at: 0, count: output.status().size) }

    package func send(signal: Int32) { kill(id, signal) }

    /// Waits for the end. A command that hangs is killed, so that it fails its own test and not the whole run.
    package func finish(within seconds: Int = 300) throws -> Outcome {
        var (status, pause): (Int32, UInt32) = (0, 200)
        let deadline = Clock.elapsedMilliseconds() + seconds * 1000
        while waitpid(id, &status, WNOHANG) == 0 {
            if Clock.elapsedMilliseconds() > deadline { kill(-id, SIGKILL) }
            usleep(pause)
            pause = min(pause + 200, 10_000)
        }
        let signal = status & 0x7f == 0 ? nil : status & 0x7f
        return Outcome(
            status: signal.map { 128 + $0 } ?? status >> 8 & 0xff, signal: signal, output: try outputSoFar(),
            errors: String(decoding: try errors.read(at: 0, count: errors.status().size), as: UTF8.self))
    }
}
