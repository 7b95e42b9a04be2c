import VaultLibc

/// A private folder on a file system in memory. It goes when this process does, however that ends.
package final class MemoryFolder {
    private static let prefix = "vault-memory-"

    package let path: String
    /// On the folder that is or holds `path`. It tells a folder in use from an abandoned one.
    private let lock: LockedFolder
    private let janitor: ChildProcess?
    private var lifeline: File?

    /// Nil where the system has no such place for this user.
    package init?(variables: Variables) throws(SystemError) {
        guard let parent = MemoryVolume.parent(variables) else { return nil }
        Self.removeAbandoned(in: parent)
        let outer = try Path.makeUniqueFolder(startingWith: Self.prefix, in: parent)
        do {
            lock = try LockedFolder(outer)
            // No handler of ours would run after SIGKILL, but the pipe closes all the same.
            let script = """
                trap '' HUP INT PIPE QUIT TERM
                \(MemoryVolume.attachScript)
                exec >&-
                read -r _
                \(MemoryVolume.detachScript)
                command -p rm -rf -- "$0"
                """
            let pipe = try File.pipe()
            // A container may have no shell, and then ends as a whole.
            let started = try? ChildProcess.piped(
                ["/bin/sh", "-c", script, outer], variables: Variables(items: []),
                files: [STDIN_FILENO: pipe.reader, STDERR_FILENO: File.updating("/dev/null")], folder: "/")
            janitor = started?.child
            lifeline = pipe.writer
            path = MemoryVolume.contentFolder(in: outer)
            guard MemoryVolume.isAttached(answer: started?.output) else { return nil }
        } catch {
            rmdir(outer)
            throw error
        }
    }

    deinit {
        // The janitor would do it too, a little later.
        shim_remove_tree(path)
        lifeline = nil
        _ = try? janitor?.wait()
    }

    /// A service manager kills a process and its janitor together.
    private static func removeAbandoned(in parent: String) {
        for name in (try? RawPath(parent.utf8).names()) ?? [] where name.starts(with: prefix.utf8) {
            let outer = Path.join(parent, String(decoding: name, as: UTF8.self))
            // An empty one may be new, and not locked yet.
            guard let status = FileStatus(path: outer, followingLinks: false), status.kind == .folder,
                status.owner == CurrentProcess.user, (try? RawPath(outer.utf8).names())?.isEmpty == false,
                (try? LockedFolder(outer, waitingSeconds: 0)) != nil
            else { continue }
            shim_remove_tree(MemoryVolume.contentFolder(in: outer))
        }
    }
}
