import VaultLibc

/// Who may use a file that has just been made.
extension File {
    /// What root makes in a user's folder must stay that user's, or one command under `sudo` would lock them out.
    /// Some file systems refuse, and there the file stays root's.
    func adoptOwner(of folder: FileStatus) {
        if folder.owner != CurrentProcess.root { _ = fchown(descriptor, folder.owner, folder.group) }
    }

    /// Takes the owner, group, mode, ACL and other attributes of the file at `path`, as far as this user may.
    func copyAccess(from path: String, status original: FileStatus) throws(SystemError) {
        var made = try status()
        if made.owner != original.owner || made.group != original.group {
            let unchanged = uid_t.max
            if fchown(descriptor, original.owner, original.group) != 0 {
                _ = fchown(descriptor, unchanged, original.group)
            }
            made = try status()
        }
        // What one group was allowed must not pass to another.
        let mode = made.group == original.group ? original.permissions : original.permissions & ~0o070
        try copyAttributes(from: path, original: original, made: made, mode: mode_t(mode))
    }
}
