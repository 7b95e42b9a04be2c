import CShim
import Glibc
import VaultText

/// A file in memory with a path, for as long as this process and the program that it becomes.
///
/// Another process, the keeper, makes the file and removes it afterwards. It is this binary started afresh, since a
/// fork would hold our key.
package enum KeptFile {
    /// Where the keeper gets the content, says its path, and watches this process.
    private static let content = STDIN_FILENO
    private static let answer = STDOUT_FILENO
    private static let lifetime = STDERR_FILENO

    /// `keeper` is the command that calls `keep`.
    package static func path(to bytes: Bytes, keeper: String) throws(SystemError) -> String {
        let file = try File.inMemory(bytes)
        // Watching a process takes Linux 5.3. Without that, the program holds the file itself.
        let path = if let kept = try? handOver(file, to: keeper) { kept } else { try holdAcrossExec(file) }
        try systemCall("reach", path) { access(path, F_OK) }
        return path
    }

    /// The keeper's whole life. It forks first, so that the program finds no child that it did not start.
    package static func keep() throws(SystemError) {
        guard try systemCall("start", "the keeper", shim_fork) == 0 else { return }
        CurrentProcess.detach()
        // A service manager signals all of a service's processes, and the program may need the file to shut down.
        signal(SIGTERM, SIG_IGN)
        try systemCall("open", "the keeper", shim_allow_inspection)
        // Without a folder in memory, the path is that of the keeper's own descriptor.
        let folder = try? KeptFolder(in: Path.workingFolder())
        defer { withExtendedLifetime(folder) {} }
        let real = try? folder?.add("secret", from: File.standardInput)
        let path = if let real { real } else { try ownPath(of: content) }
        // The command may be gone already, and the folder must still be removed.
        signal(SIGPIPE, SIG_IGN)
        try File.standardOutput.write(Bytes(path.utf8))
        close(answer)
        var ended = pollfd(fd: lifetime, events: Int16(POLLIN), revents: 0)
        try systemCall("wait for", "the command") { poll(&ended, 1, -1) }
    }

    private static func handOver(_ file: File, to keeper: String) throws(SystemError) -> String? {
        let watch = try File(owning: systemCall("watch", "this process", shim_watch_self), name: "this process")
        let parents = [Variables.process["XDG_RUNTIME_DIR"], "/dev/shm", "/tmp"].compactMap { $0 }
        let (starter, output) = try ChildProcess.piped(
            [CurrentProcess.executablePath(), keeper], variables: Variables(items: []),
            files: [content: file, lifetime: watch], folder: parents.first(where: MemoryFolder.canLie(in:)) ?? "/")
        // This fails only while SIGCHLD is ignored, when nothing is left to collect.
        defer { _ = try? starter.wait() }
        let path = try output.readAll(limit: Int(PATH_MAX))
        return path.isEmpty ? nil : String(decoding: path, as: UTF8.self)
    }

    private static func holdAcrossExec(_ file: File) throws(SystemError) -> String {
        // Above the numbers that shell scripts take for their own, unless the limit on open files is that low.
        var descriptor = fcntl(file.descriptor, F_DUPFD, 64)
        if descriptor == -1 { descriptor = try systemCall("keep", file.name) { fcntl(file.descriptor, F_DUPFD, 3) } }
        return try ownPath(of: descriptor)
    }

    private static func ownPath(of descriptor: Int32) throws(SystemError) -> String {
        "\(try Path.resolved("/proc/self"))/fd/\(descriptor)"
    }
}
