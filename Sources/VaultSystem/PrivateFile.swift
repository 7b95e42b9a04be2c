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
        if try writeUnnamed(content, to: target, in: folder, replacing: replacing) { return }
        let staged = try StagedFile(privateFor: Path.name(of: target), in: folder)
        try staged.file.write(content)
        try staged.flush()
        try replacing ? staged.replace() : staged.create()
    }

    package static func write(_ content: Bytes, to path: String, replacing: Bool) throws(SystemError) {
        try content.withUnsafeBufferPointer { buffer throws(SystemError) in
            try write(UnsafeRawBufferPointer(buffer), to: path, replacing: replacing)
        }
    }
}
