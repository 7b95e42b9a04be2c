import Glibc
import VaultText

/// Writes plaintext that the user asked for: mode 0600, whole or not at all.
package enum PrivateFile {
    /// The content goes to an inode without a name, so a killed writer leaves no part of it behind. Where the file
    /// system has none, it is staged under a name, as docs/security.md says: writing in place could destroy a key.
    /// Without `replacing`, an existing file is an error with `isAlreadyThere`.
    package static func write(_ content: UnsafeRawBufferPointer, to path: String, replacing: Bool) throws(SystemError) {
        if replacing, let kind = FileStatus(path: path)?.kind, kind != .regular {
            // A pipe or a device, such as /dev/stdout, is written to and never replaced.
            return try File.updating(path).write(content)
        }
        let target = try Path.resolved(path)
        let folder = try LockedFolder(Path.folder(of: target))
        let unnamed: Int32 = 0o20_000_000 | O_DIRECTORY
        guard Path.exists("/proc/self/fd"), let file = try? File.open(folder.path, flags: O_WRONLY | unnamed) else {
            let staged = try StagedFile(privateFor: Path.name(of: target), in: folder)
            try staged.file.write(content)
            try staged.flush()
            return try replacing ? staged.replace() : staged.create()
        }
        try file.write(content)
        try file.synchronize()
        // Linux cannot link over a name, so a replacement has a second name for the length of one call.
        let isReplacement = replacing && Path.exists(target)
        let name = isReplacement ? StagedFile.path(for: Path.name(of: target), in: folder) : target
        if isReplacement { try Path.remove(name) }
        try systemCall("create", target) {
            linkat(AT_FDCWD, "/proc/self/fd/\(file.descriptor)", AT_FDCWD, name, AT_SYMLINK_FOLLOW)
        }
        if isReplacement {
            defer { unlink(name) }
            try systemCall("replace", target) { rename(name, target) }
        }
        try folder.handle.synchronize()
    }

    package static func write(_ content: Bytes, to path: String, replacing: Bool) throws(SystemError) {
        try content.withUnsafeBufferPointer { buffer throws(SystemError) in
            try write(UnsafeRawBufferPointer(buffer), to: path, replacing: replacing)
        }
    }
}
