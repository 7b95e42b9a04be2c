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
    package func names() throws(SystemError) -> [Bytes] { try names { _ in true } }

    /// Those that may be links. Most file systems say so in the listing, which saves asking of each.
    package func namesOfPossibleLinks() throws(SystemError) -> [Bytes] {
        try names { $0 == DT_LNK || $0 == DT_UNKNOWN }
    }

    private func names(ofType isWanted: (UInt8) -> Bool) throws(SystemError) -> [Bytes] {
        guard let folder = opendir(terminated) else { throw SystemError("list", text, code: errno) }
        defer { closedir(folder) }
        var names: [Bytes] = []
        while true {
            errno = 0
            guard let entry = readdir(folder) else { break }
            // The record is only as long as its name, so it is read in place.
            guard isWanted(entry.pointee.d_type) else { continue }
            let start = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
            let name = UnsafeRawBufferPointer(start: start, count: strlen(start.assumingMemoryBound(to: CChar.self)))
            if !name.elementsEqual(".".utf8), !name.elementsEqual("..".utf8) { names.append(Bytes(name)) }
        }
        guard errno == 0 else { throw SystemError("list", text, code: errno) }
        return names.sorted { $0.lexicographicallyPrecedes($1) }
    }

    private var terminated: [CChar] { bytes.map { CChar(truncatingIfNeeded: $0) } + [0] }
}
