import Glibc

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
    package var isDiskFull: Bool { code == ENOSPC || code == EDQUOT || code == EFBIG }
    package var isTimeout: Bool { code == ETIMEDOUT }
    /// Input went past the limit that the caller set.
    package var isOverLimit: Bool { code == EMSGSIZE }

    package static func overLimit(reading name: String) -> SystemError { SystemError("read", name, code: EMSGSIZE) }

    /// The cause alone, for where the subject may be a secret given by mistake.
    package var reason: String { isOverLimit ? "it is past the size limit" : String(cString: strerror(code)) }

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
