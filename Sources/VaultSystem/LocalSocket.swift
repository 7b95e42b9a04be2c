import Glibc

/// A Unix socket that carries whole messages, so neither end ever holds half of one. Both ends belong to this user.
package struct LocalSocket: Sendable {
    package let file: File

    package init(_ file: File) { self.file = file }

    private init(named path: String, flags: UInt32 = 0) throws(SystemError) {
        let type = Int32(SOCK_SEQPACKET.rawValue | SOCK_CLOEXEC.rawValue | flags)
        file = try File(owning: systemCall("create", path) { socket(AF_UNIX, type, 0) }, name: path)
    }

    /// Replaces whatever is at `path`.
    package static func listening(at path: String) throws(SystemError) -> LocalSocket {
        let socket = try LocalSocket(named: path, flags: SOCK_NONBLOCK.rawValue)
        try Path.remove(path)
        try withAddress(path, "create") { bind(socket.file.descriptor, $0, $1) }
        try systemCall("protect", path) { chmod(path, 0o600) }
        try systemCall("listen on", path) { listen(socket.file.descriptor, 512) }
        return socket
    }

    /// Nil where nobody listens. No later call waits longer than `seconds`.
    package static func connected(to path: String, waitingSeconds seconds: Int) throws(SystemError) -> LocalSocket? {
        let socket = try LocalSocket(named: path)
        var limit = timeval(tv_sec: seconds, tv_usec: 0)
        for option in [SO_SNDTIMEO, SO_RCVTIMEO] {
            setsockopt(socket.file.descriptor, SOL_SOCKET, option, &limit, socklen_t(MemoryLayout<timeval>.size))
        }
        do { try withAddress(path, "reach") { connect(socket.file.descriptor, $0, $1) } } catch {
            guard error.isMissing || error.code == ECONNREFUSED else { throw error }
            return nil
        }
        guard socket.isPeerThisUser else { throw SystemError("reach", path, code: EPERM) }
        return socket
    }

    /// A waiting connection, which never blocks. Nil where there is none, or it is another user's.
    package func accept() -> LocalSocket? {
        let descriptor = Glibc.accept(file.descriptor, nil, nil)
        guard descriptor >= 0, let file = try? File(owning: descriptor, name: file.name) else { return nil }
        let peer = LocalSocket(file)
        return fcntl(file.descriptor, F_SETFL, O_NONBLOCK) == 0 && peer.isPeerThisUser ? peer : nil
    }

    package func send(_ message: UnsafeRawBufferPointer) throws(SystemError) {
        try systemCall("write to", file.name) {
            Glibc.send(file.descriptor, message.baseAddress, message.count, Int32(MSG_NOSIGNAL))
        }
    }

    /// The size of the next message, which must fit. Zero means that the other end has closed.
    package func receive(into buffer: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int {
        let count = try systemCall("read from", file.name) {
            recv(file.descriptor, buffer.baseAddress, buffer.count, Int32(MSG_TRUNC))
        }
        guard count <= buffer.count else { throw SystemError("read from", file.name, code: EMSGSIZE) }
        return count
    }

    /// Waits until one has something to read, and says which have.
    package static func readable(_ sockets: [LocalSocket], withinMilliseconds limit: Int) -> [Bool] {
        var requests = sockets.map { pollfd(fd: $0.file.descriptor, events: Int16(POLLIN), revents: 0) }
        poll(&requests, nfds_t(requests.count), Int32(clamping: max(0, limit)))
        return requests.map { $0.revents != 0 }
    }

    private var isPeerThisUser: Bool {
        // The layout of `struct ucred`, which Swift's Glibc module lacks.
        var peer: (process: pid_t, user: uid_t, group: gid_t) = (0, .max, .max)
        var size = socklen_t(MemoryLayout.size(ofValue: peer))
        return getsockopt(file.descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.user == geteuid()
    }

    /// An address holds 107 bytes. A longer path is reached through a descriptor of its folder.
    private static func withAddress(
        _ path: String, _ action: String, _ call: (UnsafePointer<sockaddr>, socklen_t) -> Int32
    ) throws(SystemError) {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        let room = MemoryLayout.size(ofValue: address.sun_path) - 1
        let folder = path.utf8.count <= room ? nil : try File.open(Path.folder(of: path), flags: O_DIRECTORY)
        defer { withExtendedLifetime(folder) {} }
        let short = folder.map { "/proc/self/fd/\($0.descriptor)/\(Path.name(of: path))" } ?? path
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
}

extension SystemError {
    /// The other end of a socket went away.
    package var isDisconnected: Bool { code == ECONNRESET || code == EPIPE }
    /// A socket's time limit passed.
    package var isUnanswered: Bool { code == EAGAIN }
}
