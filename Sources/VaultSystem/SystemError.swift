import VaultLibc

/// A failed system call. It holds what was tried and on which path, never data.
package struct SystemError: Error, Equatable, Sendable, CustomStringConvertible {
    /// A verb that completes "cannot …", such as "read".
    package let action: String
    package let subject: String
    package let code: Int32

    package init(_ action: String, _ subject: String, code: Int32) {
        self.action = action
        self.subject = subject
        self.code = code
    }

    package var isMissing: Bool { code == ENOENT || code == ENOTDIR }
    package var isAlreadyThere: Bool { code == EEXIST }
    package var isClosedPipe: Bool { code == EPIPE }
    package var isDiskFull: Bool { code == ENOSPC || code == EDQUOT }
    package var isPastFileSizeLimit: Bool { code == EFBIG }
    package var isOutOfDescriptors: Bool { code == EMFILE || code == ENFILE }
    package var isOutOfProcesses: Bool { code == EAGAIN && (action == "run" || action == "start") }
    package var isOutOfMemory: Bool { code == ENOMEM }
    package var isReadOnlyFileSystem: Bool { code == EROFS }
    /// The file is mounted by itself, so no other can take its place.
    package var isMountPoint: Bool { code == EBUSY && action == "replace" }
    /// The path is wrong, or closed to this user.
    package var isAboutPath: Bool { isMissing || [EACCES, EPERM, EISDIR, ELOOP, ENAMETOOLONG].contains(code) }
    package var isTimeout: Bool { code == ETIMEDOUT }
    /// Input went past the limit that the caller set.
    package var isOverLimit: Bool { code == EMSGSIZE }

    package static func overLimit(reading name: String) -> SystemError { SystemError("read", name, code: EMSGSIZE) }

    /// The cause alone, for where the subject may be a secret given by mistake.
    package var reason: String {
        if isOverLimit { return "it is past the size limit" }
        if isMountPoint { return "it is a mount point" }
        if isOutOfProcesses { return "no more processes can be started" }
        return String(cString: strerror(code))
    }

    package var description: String { "cannot \(action) \(subject): \(reason)" }
}

/// Runs a system call again when a signal interrupts it, and turns -1 into an error.
@discardableResult
@inline(__always)
func systemCall<Value: FixedWidthInteger>(
    _ action: String, _ subject: String, _ call: () -> Value
) throws(SystemError) -> Value {
    while true {
        let result = call()
        if result != -1 { return result }
        if errno != EINTR { throw SystemError(action, subject, code: errno) }
    }
}
