import Glibc

/// The next content of a file, written beside it and then put in its place whole. For sealed or public data only:
/// the staged copy has a name, and outlives a killed writer until the next write replaces it.
package final class StagedFile {
    package let file: File
    private let folder: LockedFolder
    private let target: String
    private var isStaged = true

    /// The lock makes the fixed temporary name safe. The file keeps the mode and, where allowed, owner of `original`.
    package init(for name: String, in folder: LockedFolder, like original: FileStatus? = nil) throws(SystemError) {
        self.folder = folder
        target = Path.join(folder.path, name)
        let stem = String(decoding: name.utf8.prefix(200), as: UTF8.self)
        let temporary = Path.join(folder.path, ".\(stem).tmp")
        try Path.remove(temporary)
        file = try File.open(temporary, flags: O_WRONLY | O_CREAT | O_EXCL, action: "create")
        var mode = original?.permissions ?? 0o600
        if let original, case let made = try file.status(), made.owner != original.owner || made.group != original.group
        {
            let keptGroup =
                fchown(file.descriptor, original.owner, original.group) == 0
                || fchown(file.descriptor, uid_t.max, original.group) == 0
            if !keptGroup { mode &= ~0o070 }
        }
        // Some file systems have no modes. The file was made 0600, so a failure here widens nothing.
        fchmod(file.descriptor, mode)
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
            guard error.code == EPERM || error.code == EOPNOTSUPP, !Path.exists(target) else { throw error }
            return try replace()
        }
        try Path.remove(file.name)
        isStaged = false
        try folder.handle.synchronize()
    }
}
