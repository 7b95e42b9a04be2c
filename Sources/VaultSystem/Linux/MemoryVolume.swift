import VaultLibc
import VaultText

/// Where a `MemoryFolder` lies: in a tmpfs that is mounted already, so there is nothing to attach.
enum MemoryVolume {
    static var attachScript: String { "" }
    static var detachScript: String { "" }

    static func parent(_ variables: Variables) -> String? {
        [variables["XDG_RUNTIME_DIR"], "/dev/shm", "/tmp"].compactMap { $0 }.first(where: isUsableMemoryFolder)
    }

    static func contentFolder(in outer: String) -> String { outer }
    static func isAttached(answer: File?) -> Bool { true }

    /// The owner of `parent` could put another folder in the place of ours, so it must be this user or root.
    private static func isUsableMemoryFolder(_ parent: String) -> Bool {
        guard Path.isAbsolute(parent), let owner = FileStatus(path: parent)?.owner else { return false }
        let isOurs = owner == CurrentProcess.user || owner == CurrentProcess.root
        return isOurs && shim_is_in_memory(parent) != 0 && access(parent, W_OK | X_OK) == 0
    }
}

extension KeptFile {
    /// A path through `/proc` to a file that this process holds, and passes on to the program that it becomes.
    static func holdOpen(_ content: Bytes) throws(SystemError) -> String {
        guard let file = try File.scratch(content) else { throw SystemError("create", "a file", code: ENOSYS) }
        // Above the numbers that shell scripts take for their own, unless the limit on open files is that low.
        var descriptor = fcntl(file.descriptor, F_DUPFD, 64)
        if descriptor == -1 { descriptor = try systemCall("keep", file.name) { fcntl(file.descriptor, F_DUPFD, 3) } }
        return "\(try Path.resolved("/proc/self"))/fd/\(descriptor)"
    }
}
