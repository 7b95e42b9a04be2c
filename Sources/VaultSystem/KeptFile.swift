import VaultLibc
import VaultText

/// A file in memory with a path, for as long as this process and the program that it becomes.
///
/// Another process, the keeper, makes the file and removes it afterwards. It is this binary started afresh, since a
/// fork would hold our key. It gets the content on standard input, and says the path on standard output.
package enum KeptFile {
    /// `keeper` is the command that calls `keep`, with the file's name as its operand. The name takes only the
    /// extension of `name`.
    package static func path(to bytes: Bytes, like name: String = "", keeper: String) throws(SystemError) -> String {
        let kept = try? handOver(bytes, to: [keeper, Path.anonymousName(like: name)])
        // With no keeper, as before Linux 5.3, the program holds the file itself.
        let path = if let kept { kept } else { try holdOpen(bytes) }
        try systemCall("reach", path) { access(path, F_OK) }
        return path
    }

    /// The keeper's whole life. It forks first, so that the program finds no child that it did not start.
    package static func keep(named name: String) throws(SystemError) {
        let program = getppid()
        guard try systemCall("start", "the keeper", shim_fork) == 0 else { return }
        CurrentProcess.detach()
        // A service manager signals all of a service's processes, and the program may need the file to shut down.
        signal(SIGTERM, SIG_IGN)
        // Should the program be gone already, the answer fails and the folder is removed.
        signal(SIGPIPE, SIG_IGN)
        // The path may have to lead through `/proc`.
        shim_allow_inspection()
        let watch = try systemCall("watch", "the command") { shim_watch_process(program) }
        let ending = try File(owning: watch, name: "the command")
        let content = try File.standardInput.readAll(limit: .max)
        let folder = try? MemoryFolder(variables: .process)
        defer { withExtendedLifetime(folder) {} }
        let real = try? folder.map { try write(content, to: Path.join($0.path, Path.name(of: name))) }
        let path = if let real { real } else { try holdOpen(content) }
        try File.standardOutput.write(Bytes(path.utf8))
        close(STDOUT_FILENO)
        _ = try File.readable([ending], withinMilliseconds: nil)
    }

    private static func handOver(_ bytes: Bytes, to keeper: [String]) throws(SystemError) -> String? {
        let variables = Variables.process.itemsWithoutKeys.filter { $0.starts(with: "XDG_RUNTIME_DIR=".utf8) }
        let (starter, output) = try ChildProcess.piped(
            [CurrentProcess.executablePath()] + keeper, variables: Variables(items: variables),
            files: [STDIN_FILENO: File.secretInput(bytes), STDERR_FILENO: File.updating("/dev/null")], folder: "/")
        // This fails only while SIGCHLD is ignored, when nothing is left to collect.
        defer { _ = try? starter.wait() }
        let path = try output.readAll(limit: Int(PATH_MAX))
        return path.isEmpty ? nil : String(decoding: path, as: UTF8.self)
    }

    private static func write(_ content: Bytes, to path: String) throws(SystemError) -> String {
        try File.open(path, flags: O_WRONLY | O_CREAT | O_EXCL, action: "create").write(content)
        return path
    }
}
