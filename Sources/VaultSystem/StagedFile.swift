import VaultLibc

/// The next content of a file, written beside it and then put in its place whole. The staged copy has a name, and
/// outlives a killed writer until the next write replaces it. So secrets in the clear go through `PrivateFile`.
package final class StagedFile {
    package let file: File
    private let folder: LockedFolder
    private let target: String
    private var isStaged = true

    /// Those who could use `original` can use the new file, and nobody else. Without one, it is for its owner alone.
    package convenience init(
        for name: String, in folder: LockedFolder, like original: FileStatus? = nil
    ) throws(SystemError) {
        try self.init(privateFor: name, in: folder)
        if let original {
            try file.copyAccess(from: target, status: original)
        } else if CurrentProcess.user == CurrentProcess.root {
            file.adoptOwner(of: try folder.handle.status())
        }
    }

    /// For this user alone, whoever owns the folder.
    init(privateFor name: String, in folder: LockedFolder) throws(SystemError) {
        let target = Path.join(folder.path, name)
        let staged = Self.path(for: name, in: folder)
        do {
            try Path.remove(staged)
            file = try File.open(staged, flags: O_WRONLY | O_CREAT | O_EXCL, action: "create")
        } catch {
            // The folder around a mounted file is often closed to us, and opening it up would not help.
            throw Path.isMountedFile(target) ? SystemError("replace", target, code: EBUSY) : error
        }
        self.folder = folder
        self.target = target
        // The umask may have taken the owner's own bits. Some file systems have no modes.
        fchmod(file.descriptor, 0o600)
        try file.dropInheritedAccess()
    }

    /// The folder's lock makes a fixed name safe.
    static func path(for name: String, in folder: LockedFolder) -> String {
        Path.join(folder.path, ".\(String(decoding: name.utf8.prefix(200), as: UTF8.self)).tmp")
    }

    deinit { if isStaged { unlink(file.name) } }

    package func flush() throws(SystemError) { try file.synchronize() }

    /// Replaces the target. Call `flush` first.
    package func replace() throws(SystemError) {
        try systemCall("replace", target) { rename(file.name, target) }
        isStaged = false
        try folder.handle.synchronize()
    }

    /// Becomes the target, or fails with `isAlreadyThere`. Call `flush` first.
    package func create() throws(SystemError) {
        do {
            try systemCall("create", target) { link(file.name, target) }
        } catch {
            // FAT and some network mounts have no hard links; there the lock alone keeps our writers apart.
            guard [EPERM, ENOTSUP, EOPNOTSUPP].contains(error.code), !Path.exists(target) else { throw error }
            return try replace()
        }
        try Path.remove(file.name)
        isStaged = false
        try folder.handle.synchronize()
    }
}
