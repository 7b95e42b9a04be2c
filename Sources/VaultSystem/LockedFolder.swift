import VaultLibc

/// An exclusive `flock` on a folder, held until release. The folder is locked because each write replaces the
/// file's own inode.
package final class LockedFolder {
    package let path: String
    let handle: File

    /// Polls, because a blocking `flock` can only be timed out with a signal, and those belong to the host program.
    package init(_ path: String, waitingSeconds: Int = 30) throws(SystemError) {
        self.path = path
        handle = try File.open(path, flags: O_RDONLY | O_DIRECTORY)
        let deadline = Clock.elapsedMilliseconds() + waitingSeconds * 1000
        var pause = 1
        while flock(handle.descriptor, LOCK_EX | LOCK_NB) != 0 {
            guard errno == EWOULDBLOCK || errno == EINTR else { throw SystemError("lock", path, code: errno) }
            guard Clock.elapsedMilliseconds() < deadline else { throw SystemError("lock", path, code: ETIMEDOUT) }
            Clock.sleep(milliseconds: Int.random(in: 1...pause))
            pause = min(pause * 2, 24)
        }
    }

    // A child between fork and exec shares the descriptor, and would keep the lock past the close.
    deinit { flock(handle.descriptor, LOCK_UN) }
}
