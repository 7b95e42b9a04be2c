import VaultLibc

/// What `stat` says. Two equal statuses of one path mean that the file was not replaced or changed.
package struct FileStatus: Equatable, Sendable {
    package enum Kind: Sendable { case regular, folder, link, pipe, socket, other }

    package let kind: Kind
    package let size: Int
    package let permissions: UInt32
    package let owner: UInt32
    let group: UInt32
    private let device: UInt
    private let inode: UInt
    private let changedSeconds: Int
    private let changedNanoseconds: Int

    init(_ raw: stat) {
        kind =
            switch raw.st_mode & S_IFMT {
            case S_IFREG: .regular
            case S_IFDIR: .folder
            case S_IFLNK: .link
            case S_IFIFO: .pipe
            case S_IFSOCK: .socket
            default: .other
            }
        size = Int(raw.st_size)
        permissions = UInt32(raw.st_mode & 0o777)
        owner = raw.st_uid
        group = raw.st_gid
        device = UInt(truncatingIfNeeded: raw.st_dev)
        inode = UInt(raw.st_ino)
        changedSeconds = raw.changeTime.tv_sec
        changedNanoseconds = raw.changeTime.tv_nsec
    }

    /// Nil where the path cannot be reached.
    package init?(path: String, followingLinks: Bool = true) {
        var raw = stat()
        guard fstatat(AT_FDCWD, path, &raw, followingLinks ? 0 : AT_SYMLINK_NOFOLLOW) == 0 else { return nil }
        self.init(raw)
    }

    package func isSameFile(as other: FileStatus) -> Bool { device == other.device && inode == other.inode }
}
