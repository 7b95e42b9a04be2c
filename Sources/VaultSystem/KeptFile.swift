import CShim
import Glibc
import VaultText

/// A file in memory with a path, for as long as this process and the program that it becomes.
///
/// Programs such as `ssh` close their descriptors as they start, so another process, the keeper, holds the file.
/// It is this binary started afresh, since a fork would show our key through `/proc`.
package enum KeptFile {
    /// Where the keeper has the file, says its path, and watches this process.
    private static let (content, answer, lifetime): (Int32, Int32, Int32) = (0, 1, 2)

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
        try File.standardOutput.write(Bytes(ownPath(of: content).utf8))
        close(answer)
        var ended = pollfd(fd: lifetime, events: Int16(POLLIN), revents: 0)
        try systemCall("wait for", "the command") { poll(&ended, 1, -1) }
    }

    private static func handOver(_ file: File, to keeper: String) throws(SystemError) -> String? {
        let watch = try File(owning: systemCall("watch", "this process", shim_watch_self), name: "this process")
        let (starter, output) = try ChildProcess.piped(
            [CurrentProcess.executablePath(), keeper], variables: Variables(items: []),
            files: [content: file, lifetime: watch], folder: "/")
        // This fails only while SIGCHLD is ignored, when nothing is left to collect.
        defer { _ = try? starter.wait() }
        let path = try output.readAll(limit: 64)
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
