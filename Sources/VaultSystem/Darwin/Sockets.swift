import VaultLibc

extension File {
    /// A stream socket that no child inherits.
    package static func streamSocket(named name: String, family: Int32 = AF_UNIX) throws(SystemError) -> File {
        let file = try File(owning: systemCall("create", name) { socket(family, SOCK_STREAM, 0) }, name: name)
        try systemCall("create", name) { fcntl(file.descriptor, F_SETFD, FD_CLOEXEC) }
        // The usual 8 KiB would not take the longest message in one call. An accepted socket inherits all three.
        let options: [(name: Int32, value: Int32)] = [(SO_SNDBUF, 1 << 16), (SO_RCVBUF, 1 << 16), (SO_NOSIGPIPE, 1)]
        for var option in options {
            setsockopt(file.descriptor, SOL_SOCKET, option.name, &option.value, socklen_t(MemoryLayout<Int32>.size))
        }
        return file
    }

    /// Who is at the other end of a Unix socket.
    package var peerUser: UInt32? {
        var user: uid_t = 0
        var group: gid_t = 0
        return getpeereid(descriptor, &user, &group) == 0 ? user : nil
    }

    /// Lends a short path to `name` in this folder. Other threads keep their working folder.
    func withShortPath(to name: String, _ body: (String) throws(SystemError) -> Void) throws(SystemError) {
        try systemCall("enter", self.name) { shim_enter_folder(descriptor) }
        defer { shim_enter_folder(-1) }
        try body(name)
    }
}
