import VaultLibc

/// A Unix socket that carries whole messages. Both ends belong to this user.
///
/// It is a stream, on which each message follows its length as four bytes, the highest first.
package struct LocalSocket: Sendable {
    /// A message is sent in one call, so a client that stops half way is broken, and must not hold up the others.
    private static let patienceMilliseconds = 250

    package let file: File

    package init(_ file: File) { self.file = file }

    /// Replaces whatever is at `path`.
    package static func listening(at path: String) throws(SystemError) -> LocalSocket {
        let file = try File.streamSocket(named: path)
        try systemCall("create", path) { fcntl(file.descriptor, F_SETFL, O_NONBLOCK) }
        try Path.remove(path)
        try withAddress(path, "create") { bind(file.descriptor, $0, $1) }
        // Each end checks the other's user, so this is only a second fence.
        fchmodat(AT_FDCWD, path, 0o600, AT_SYMLINK_NOFOLLOW)
        try systemCall("listen on", path) { listen(file.descriptor, 512) }
        return LocalSocket(file)
    }

    /// Nil where nobody listens. No later call waits longer than `seconds`.
    package static func connected(to path: String, waitingSeconds seconds: Int) throws(SystemError) -> LocalSocket? {
        guard let file = try File.connectedStream(to: path, waitingSeconds: seconds) else { return nil }
        guard file.peerUser == CurrentProcess.user else { throw SystemError("reach", path, code: EPERM) }
        return LocalSocket(file)
    }

    /// A waiting connection, which never blocks. Nil where there is none, or it is another user's.
    package func accept() -> LocalSocket? {
        let descriptor = VaultLibc.accept(file.descriptor, nil, nil)
        guard descriptor >= 0, let peer = try? File(owning: descriptor, name: file.name) else { return nil }
        let isUsable = fcntl(peer.descriptor, F_SETFL, O_NONBLOCK) == 0 && peer.peerUser == CurrentProcess.user
        return isUsable ? LocalSocket(peer) : nil
    }

    package func send(_ message: UnsafeRawBufferPointer) throws(SystemError) {
        var length = UInt32(message.count).bigEndian
        let sent = try withUnsafeMutablePointer(to: &length) { length throws(SystemError) in
            // Two parts, so that the message, which may be a key, is not copied.
            var parts = [
                iovec(iov_base: length, iov_len: MemoryLayout<UInt32>.size),
                iovec(iov_base: UnsafeMutableRawPointer(mutating: message.baseAddress), iov_len: message.count),
            ]
            return try parts.withUnsafeMutableBufferPointer { parts throws(SystemError) in
                var header = msghdr()
                header.msg_iov = parts.baseAddress
                header.msg_iovlen = numericCast(parts.count)
                return try systemCall("write to", file.name) { sendmsg(file.descriptor, &header, Int32(MSG_NOSIGNAL)) }
            }
        }
        guard sent == MemoryLayout<UInt32>.size + message.count else {
            throw SystemError("write to", file.name, code: EAGAIN)
        }
    }

    /// The size of the next message, which must fit. Zero means that the other end has closed.
    package func receive(into buffer: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int {
        let deadline = Clock.elapsedMilliseconds() + Self.patienceMilliseconds
        var length: UInt32 = 0
        let hasLength = try withUnsafeMutableBytes(of: &length) { bytes throws(SystemError) in
            try fill(bytes, until: deadline)
        }
        guard hasLength else { return 0 }
        let count = Int(UInt32(bigEndian: length))
        guard count <= buffer.count else { throw .overLimit(reading: file.name) }
        return try fill(UnsafeMutableRawBufferPointer(rebasing: buffer[..<count]), until: deadline) ? count : 0
    }

    /// Waits until one has something to read, and says which have.
    package static func readable(_ sockets: [LocalSocket], withinMilliseconds limit: Int) -> [Bool] {
        (try? File.readable(sockets.map(\.file), withinMilliseconds: limit)) ?? sockets.map { _ in false }
    }

    /// False where the stream ends first. The deadline is for an accepted socket, whose reads do not wait by themselves.
    private func fill(_ buffer: UnsafeMutableRawBufferPointer, until deadline: Int) throws(SystemError) -> Bool {
        var filled = 0
        while filled < buffer.count {
            do {
                let count = try file.read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[filled...]))
                guard count > 0 else { return false }
                filled += count
            } catch {
                let left = deadline - Clock.elapsedMilliseconds()
                guard error.isUnanswered, left > 0 else { throw error }
                _ = try File.readable([file], withinMilliseconds: left)
            }
        }
        return true
    }
}

extension File {
    /// A plain stream to the Unix socket at `path`. Nil where nobody listens. No call waits longer than `seconds`.
    package static func connectedStream(to path: String, waitingSeconds seconds: Int) throws(SystemError) -> File? {
        let file = try streamSocket(named: path)
        var limit = timeval(tv_sec: seconds, tv_usec: 0)
        for option in [SO_SNDTIMEO, SO_RCVTIMEO] {
            setsockopt(file.descriptor, SOL_SOCKET, option, &limit, socklen_t(MemoryLayout<timeval>.size))
        }
        do { try withAddress(path, "reach") { connect(file.descriptor, $0, $1) } } catch {
            guard error.isMissing || error.code == ECONNREFUSED else { throw error }
            return nil
        }
        return file
    }
}

/// An address holds little more than 100 bytes. A longer path is reached from its folder.
private func withAddress(
    _ path: String, _ action: String, _ call: (UnsafePointer<sockaddr>, socklen_t) -> Int32
) throws(SystemError) {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    let room = MemoryLayout.size(ofValue: address.sun_path) - 1
    func use(_ short: String) throws(SystemError) {
        guard short.utf8.count <= room else { throw SystemError(action, path, code: ENAMETOOLONG) }
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: short.utf8) }
        try systemCall(action, path) {
            withUnsafePointer(to: address) { pointer in
                pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                    call($0, socklen_t(MemoryLayout<sockaddr_un>.size))
                }
            }
        }
    }
    guard path.utf8.count > room else { return try use(path) }
    try File.open(Path.folder(of: path), flags: O_DIRECTORY).withShortPath(to: Path.name(of: path), use)
}

extension SystemError {
    /// The other end of a socket went away.
    package var isDisconnected: Bool { code == ECONNRESET || code == EPIPE || code == ENOTCONN }
    /// A socket's time limit passed.
    package var isUnanswered: Bool { code == EAGAIN }
}
