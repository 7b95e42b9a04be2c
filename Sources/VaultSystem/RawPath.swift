import VaultLibc
import VaultText

/// A path as the file system spells it. A walk meets names that are not UTF-8, and must still read those files.
package struct RawPath: Sendable {
    package let bytes: Bytes

    package init(_ bytes: some Sequence<UInt8>) { self.bytes = Bytes(bytes) }

    /// For messages: bytes that are not UTF-8 are replaced.
    package var text: String { String(decoding: bytes, as: UTF8.self) }

    /// Below `.`, the name stands alone.
    package func appending(_ name: some Sequence<UInt8>) -> RawPath {
        if bytes.elementsEqual(".".utf8) { return RawPath(name) }
        return RawPath(bytes + (bytes.last == .slash ? "" : "/").utf8 + name)
    }

    package func status(followingLinks: Bool) throws(SystemError) -> FileStatus {
        var raw = stat()
        try systemCall("read", text) { fstatat(AT_FDCWD, terminated, &raw, followingLinks ? 0 : AT_SYMLINK_NOFOLLOW) }
        return FileStatus(raw)
    }

    package func open() throws(SystemError) -> File {
        let name = text
        return try File(
            owning: systemCall("read", name) { VaultLibc.open(terminated, O_RDONLY | O_NOCTTY | O_CLOEXEC) }, name: name
        )
    }

    /// The names in this folder, in byte order.
    package func names() throws(SystemError) -> [Bytes] {
        try list { Bytes($0.name) }.sorted { $0.lexicographicallyPrecedes($1) }
    }

    /// Those that may be links. Most file systems say so in the listing, which saves asking of each.
    package func namesOfPossibleLinks() throws(SystemError) -> [Bytes] {
        try list { $0.type == DT_LNK || $0.type == DT_UNKNOWN ? Bytes($0.name) : nil }
    }

    /// What is in this folder, in no order, with the status of each that has one. Links are left out where the listing
    /// tells them.
    package func statusesButOfLinks() throws(SystemError) -> [(name: Bytes, status: FileStatus)] {
        try list { item in
            var raw = stat()
            guard item.type != DT_LNK, fstatat(item.folder, item.cName, &raw, AT_SYMLINK_NOFOLLOW) == 0 else {
                return nil
            }
            return (Bytes(item.name), FileStatus(raw))
        }
    }

    /// One record of a listing, until the next is read.
    private struct Item {
        let folder: Int32
        let type: UInt8
        let cName: UnsafePointer<CChar>

        var name: UnsafeRawBufferPointer { UnsafeRawBufferPointer(start: cName, count: strlen(cName)) }
    }

    private func list<Value>(_ pick: (Item) -> Value?) throws(SystemError) -> [Value] {
        guard let folder = opendir(terminated) else { throw SystemError("list", text, code: errno) }
        defer { closedir(folder) }
        var picked: [Value] = []
        while true {
            errno = 0
            guard let entry = readdir(folder) else { break }
            // The record is only as long as its name, so it is read in place.
            let start = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
            let name = start.assumingMemoryBound(to: CChar.self)
            guard strcmp(name, ".") != 0, strcmp(name, "..") != 0 else { continue }
            if let value = pick(Item(folder: dirfd(folder), type: entry.pointee.d_type, cName: name)) {
                picked.append(value)
            }
        }
        guard errno == 0 else { throw SystemError("list", text, code: errno) }
        return picked
    }

    private var terminated: [CChar] { bytes.map { CChar(truncatingIfNeeded: $0) } + [0] }
}
