import VaultLibc

extension File {
    /// A stream socket that no child inherits.
    package static func streamSocket(named name: String, family: Int32 = AF_UNIX) throws(SystemError) -> File {
        let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
        return try File(owning: systemCall("create", name) { socket(family, type, 0) }, name: name)
    }

    /// Who is at the other end of a Unix socket.
    package var peerUser: UInt32? {
        var user: uid_t = 0
        return shim_peer_user(descriptor, &user) == 0 ? user : nil
    }

    /// Lends a short path to `name` in this folder.
    func withShortPath(to name: String, _ body: (String) throws(SystemError) -> Void) throws(SystemError) {
        defer { withExtendedLifetime(self) {} }
        try body("\(CurrentProcess.descriptorFolder)/\(descriptor)/\(name)")
    }
}
