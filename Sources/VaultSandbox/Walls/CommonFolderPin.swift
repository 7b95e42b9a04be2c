import VaultLibc
import VaultSystem
import VaultText

/// Keeps a command from making a `commondir` in a git folder. Only what exists can be read-only, so for the length of
/// the run there is one that names the folder itself.
struct CommonFolderPin {
    /// libgit2 takes a path for relative only if it starts so.
    static var content: Bytes { Bytes("./\n".utf8) }

    let path: String
    /// Each sandbox that relies on the file holds a shared lock on this.
    private let folder: File

    init(in gitFolder: String) throws(SystemError) {
        path = gitFolder + "/commondir"
        folder = try File.reading(gitFolder)
        flock(folder.descriptor, LOCK_SH)
        guard !Path.exists(path) else { return }
        // git would stop at an empty one, so it appears whole.
        let draft = "\(path).\(getpid())"
        defer { unlink(draft) }
        unlink(draft)
        let file = try File.creating(draft)
        fchmod(file.descriptor, 0o644)
        try file.write(Self.content)
        guard link(draft, path) == 0 || errno == EEXIST || rename(draft, path) == 0 else {
            throw SystemError("create", path, code: errno)
        }
    }

    /// The last sandbox to end removes the file.
    func release() {
        if flock(folder.descriptor, LOCK_EX | LOCK_NB) == 0 { unlink(path) }
        flock(folder.descriptor, LOCK_UN)
    }
}

extension File {
    /// It follows no link, and replaces nothing.
    static func creating(_ path: String) throws(SystemError) -> File {
        let descriptor = createFile(path)
        guard descriptor != -1 else { throw SystemError("create", path, code: errno) }
        return try File(owning: descriptor, name: path)
    }
}

private func createFile(_ path: String) -> Int32 { open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o666) }
