import VaultLibc
import VaultText

/// A started program. It never sees the variables that open a vault, and its arguments must hold no secret.
package struct ChildProcess: Sendable {
    package enum Ending: Equatable, Sendable {
        case exited(Int32)
        case killed(signal: Int32)

        /// From the status of `waitpid`, whose macros Swift does not import.
        package init(waitStatus: Int32) {
            let signal = waitStatus & 0x7f
            self = signal == 0 ? .exited(waitStatus >> 8 & 0xff) : .killed(signal: signal)
        }
    }

    package struct Result: Sendable {
        package let ending: Ending
        package let output: Bytes
        package let errors: Bytes

        package var succeeded: Bool { ending == .exited(0) }
    }

    package let id: Int32
    let name: String

    /// Starts `command`, found through `PATH`. Each of `files` becomes the child's descriptor of that number;
    /// standard streams that are not named are inherited.
    package init(
        _ command: [String], variables: Variables, files: [Int32: File] = [:], folder: String? = nil,
        inNewSession: Bool = false
    ) throws(SystemError) {
        name = command.first ?? ""
        guard let path = variables.find(program: name) else { throw SystemError("run", name, code: ENOENT) }
        var actions = SpawnSettings.blankActions
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        // Copies above every target keep one dup2 from overwriting the source of the next.
        let floor = (files.keys.max() ?? 0) + 1
        var copies: [Int32] = []
        defer { for copy in copies { close(copy) } }
        for (target, file) in files {
            let copy = try systemCall("run", name) { fcntl(file.descriptor, F_DUPFD_CLOEXEC, floor) }
            copies.append(copy)
            posix_spawn_file_actions_adddup2(&actions, copy, target)
        }
        if let folder { shim_spawn_in_folder(&actions, folder) }
        // A thread pool's workers block every signal, and the child would inherit that.
        var attributes = SpawnSettings.blankAttributes
        var unblocked = sigset_t()
        posix_spawnattr_init(&attributes)
        defer { posix_spawnattr_destroy(&attributes) }
        sigemptyset(&unblocked)
        posix_spawnattr_setsigmask(&attributes, &unblocked)
        posix_spawnattr_setflags(
            &attributes, Int16(POSIX_SPAWN_SETSIGMASK | (inNewSession ? SpawnSettings.newSession : 0)))
        let arguments = CStringList(command.map { Bytes($0.utf8) })
        let environment = CStringList(variables.itemsWithoutKeys)
        var id: pid_t = 0
        let code = withExtendedLifetime((arguments, environment)) {
            shim_spawn(&id, path, &actions, &attributes, arguments.pointers, environment.pointers)
        }
        guard code == 0 else { throw SystemError("run", name, code: code) }
        self.id = id
    }

    package func wait() throws(SystemError) -> Ending {
        var status: Int32 = 0
        try systemCall("wait for", name) { waitpid(id, &status, 0) }
        return Ending(waitStatus: status)
    }

    /// Collects the child if it has ended.
    func ending() throws(SystemError) -> Ending? {
        var status: Int32 = 0
        let collected = try systemCall("wait for", name) { waitpid(id, &status, WNOHANG) }
        return collected == 0 ? nil : Ending(waitStatus: status)
    }

    /// Kills the child and collects it.
    package func stop() {
        kill(id, SIGKILL)
        _ = try? wait()
    }

    /// Starts `command` with its standard output on a pipe.
    package static func piped(
        _ command: [String], variables: Variables, files: [Int32: File] = [:], folder: String? = nil
    ) throws(SystemError) -> (child: ChildProcess, output: File) {
        let (reader, writer) = try File.pipe()
        var files = files
        files[STDOUT_FILENO] = writer
        return (try ChildProcess(command, variables: variables, files: files, folder: folder), reader)
    }
}

/// A list of C strings that ends in NULL, as `execve` takes them.
final class CStringList {
    let pointers: [UnsafeMutablePointer<CChar>?]

    init(_ items: [Bytes]) {
        pointers =
            items.map { item in (item + [.nul]).withUnsafeBytes { $0.baseAddress.flatMap { strdup($0) } } } + [nil]
    }

    deinit { for pointer in pointers { free(pointer) } }
}
