import VaultLibc
import VaultText

extension File {
    /// Returns once what was written is on the disk.
    func synchronize() throws(SystemError) { try systemCall("flush", name) { fsync(descriptor) } }

    /// Copies what the kernel will of that part of `source`, and returns how much that was.
    func appendInKernel(_ range: Range<Int>, of source: File) -> Int {
        var offset = range.lowerBound
        while offset < range.upperBound,
            shim_copy_range(source.descriptor, &offset, descriptor, range.upperBound - offset) > 0
        {}
        return offset - range.lowerBound
    }

    /// Lets the writer of this pipe work further ahead of its reader, if the kernel allows it.
    package func enlargePipe() { shim_resize_pipe(descriptor, 1 << 20) }

    /// A file in memory that lies in no folder, positioned at its start. Nil where the system has none.
    package static func scratch(_ content: Bytes) throws(SystemError) -> File? {
        let name = "a file in memory"
        let file = try File(owning: systemCall("create", name, shim_memory_file), name: name)
        try systemCall("protect", name) { fchmod(file.descriptor, 0o600) }
        try file.write(content, at: 0)
        return file
    }
}

extension stat {
    var changeTime: timespec { st_ctim }
}

extension Path {
    static func isMountedFile(_ path: String) -> Bool { shim_is_mount_point(path) != 0 }
}

extension PrivateFile {
    /// Writes an inode without a name, and then links it. False where the file system has no such thing.
    static func writeUnnamed(
        _ content: UnsafeRawBufferPointer, to target: String, in folder: LockedFolder, replacing: Bool
    ) throws(SystemError) -> Bool {
        guard Path.exists(CurrentProcess.descriptorFolder), case let descriptor = shim_unnamed_file(folder.path),
            descriptor != -1
        else { return false }
        let file = try File(owning: descriptor, name: target)
        try file.write(content)
        try file.synchronize()
        // Linux cannot link over a name, so a replacement has a second name for the length of one call.
        let isReplacement = replacing && Path.exists(target)
        let name = isReplacement ? StagedFile.path(for: Path.name(of: target), in: folder) : target
        if isReplacement { try Path.remove(name) }
        try systemCall("create", target) {
            linkat(AT_FDCWD, "\(CurrentProcess.descriptorFolder)/\(file.descriptor)", AT_FDCWD, name, AT_SYMLINK_FOLLOW)
        }
        if isReplacement {
            defer { unlink(name) }
            try systemCall("replace", target) { rename(name, target) }
        }
        try folder.handle.synchronize()
        return true
    }
}
