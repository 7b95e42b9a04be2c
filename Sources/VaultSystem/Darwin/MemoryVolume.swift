import VaultLibc
import VaultText

/// Where a `MemoryFolder` lies: on a RAM disk of its own, since macOS mounts no file system in memory.
///
/// Owners mean nothing on a disk that a user mounts, so it is mounted inside a private folder, which the scripts get
/// as `$0`. The janitor runs both, so that a disk is never left without one.
enum MemoryVolume {
    /// 64 MiB, in sectors: room for the largest value and an editor's copy of it.
    static var attachScript: String {
        """
        PATH=/usr/bin:/bin:/usr/sbin:/sbin
        disk=$(hdiutil attach -nomount ram://131072 </dev/null | awk 'NR == 1 { print $1 }')
        test -n "$disk" && mkdir "$0/memory" && newfs_hfs -M 700 "$disk" </dev/null >&2 &&
            diskutil mount nobrowse -mountPoint "$0/memory" "$disk" </dev/null >&2 && echo attached
        """
    }

    static var detachScript: String { #"test -z "$disk" || hdiutil detach -force "$disk" >&2"# }

    static func parent(_ variables: Variables) -> String? {
        var path = [CChar](repeating: 0, count: Int(PATH_MAX))
        guard shim_user_temporary_folder(&path, path.count) == 0 else { return nil }
        return try? Path.text(realpath(path, nil), "find", "the temporary folder")
    }

    static func contentFolder(in outer: String) -> String { Path.join(outer, "memory") }

    static func isAttached(answer: File?) -> Bool { (try? answer?.readAll(limit: 64)) == Bytes("attached\n".utf8) }
}

extension KeptFile {
    /// macOS has no path to another process's descriptor, and the secret must not go to a disk instead.
    static func holdOpen(_ content: Bytes) throws(SystemError) -> String {
        throw SystemError("attach", "a RAM disk to hold the file", code: ENOTSUP)
    }
}
