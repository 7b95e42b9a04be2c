import VaultLibc
import VaultText

extension File {
    /// Returns once what was written is on the disk. `fsync` alone leaves it in the drive's cache.
    func synchronize() throws(SystemError) {
        do { try systemCall("flush", name) { fcntl(descriptor, F_FULLFSYNC) } } catch {
            // Network file systems lack it. There `fsync` hands the data to the server, which is all that can be done.
            guard [ENOTSUP, EINVAL, ENOTTY].contains(error.code) else { throw error }
            try systemCall("flush", name) { fsync(descriptor) }
        }
    }

    /// Nothing: this kernel copies only whole files.
    func appendInKernel(_ range: Range<Int>, of source: File) -> Int { 0 }

    /// Nothing: this kernel sizes its pipes by itself.
    package func enlargePipe() {}

    /// Nil: macOS has no file in memory that a program could read and write.
    package static func scratch(_ content: Bytes) throws(SystemError) -> File? { nil }

    /// Sets `mode`, and the ACL and other extended attributes of the file at `path`.
    func copyAttributes(from path: String, original: FileStatus, made: FileStatus, mode: mode_t) throws(SystemError) {
        // Some attributes are the system's own, and cannot be set.
        if let source = try? File.reading(path) { shim_copy_attributes(source.descriptor, descriptor) }
        // Some file systems have no modes. The file was made 0600, so a failure here widens nothing.
        fchmod(descriptor, mode)
        try systemCall("keep the ACL of", path) { shim_set_access_list(descriptor, path) }
    }

    /// An entry that a folder hands down counts whatever the mode says.
    func dropInheritedAccess() throws(SystemError) {
        try systemCall("protect", name) { shim_set_access_list(descriptor, nil) }
    }
}

extension stat {
    var changeTime: timespec { st_ctimespec }
}

extension Path {
    /// Never: macOS mounts only folders.
    static func isMountedFile(_ path: String) -> Bool { false }
}

extension PrivateFile {
    /// False: macOS cannot give a name to a file that has none.
    static func writeUnnamed(
        _ content: UnsafeRawBufferPointer, to target: String, in folder: LockedFolder, replacing: Bool
    ) throws(SystemError) -> Bool { false }
}
