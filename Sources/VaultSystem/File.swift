import VaultLibc
import VaultText

/// An open file descriptor, closed on release.
package final class File: Sendable {
    package let descriptor: Int32
    /// The path, or words such as "standard input", for error messages.
    package let name: String
    private let isOwned: Bool
    /// macOS refuses to move 2 GiB in one call.
    private static let largestTransfer = 1 << 30

    package static var standardInput: File { File(borrowing: 0, name: "standard input") }
    package static var standardOutput: File { File(borrowing: 1, name: "standard output") }
    package static var standardError: File { File(borrowing: 2, name: "standard error") }

    private init(borrowing descriptor: Int32, name: String) {
        self.descriptor = descriptor
        self.name = name
        isOwned = false
    }

    package init(owning descriptor: Int32, name: String) throws(SystemError) {
        var descriptor = descriptor
        if descriptor <= STDERR_FILENO {
            // A standard stream was closed at start. Left there, this file would receive our messages.
            let low = descriptor
            defer { close(low) }
            descriptor = try systemCall("open", name) { fcntl(low, F_DUPFD_CLOEXEC, 3) }
        }
        self.descriptor = descriptor
        self.name = name
        isOwned = true
    }

    deinit { if isOwned { close(descriptor) } }

    static func open(_ path: String, flags: Int32, action: String = "open") throws(SystemError) -> File {
        try File(owning: systemCall(action, path) { VaultLibc.open(path, flags | O_CLOEXEC, 0o600) }, name: path)
    }

    package static func reading(_ path: String) throws(SystemError) -> File {
        try open(path, flags: O_RDONLY | O_NOCTTY, action: "read")
    }

    package static func readingIfPresent(_ path: String) throws(SystemError) -> File? {
        // Absence is common at start-up, and a thrown error costs more than the call itself.
        guard access(path, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR) else { return nil }
        return try reading(path)
    }

    package static func appending(to path: String) throws(SystemError) -> File {
        try open(path, flags: O_WRONLY | O_APPEND | O_CREAT, action: "write")
    }

    package static func updating(_ path: String) throws(SystemError) -> File {
        try open(path, flags: O_WRONLY, action: "write")
    }

    package var isTerminal: Bool { isatty(descriptor) == 1 }

    package func status() throws(SystemError) -> FileStatus {
        var raw = stat()
        try systemCall("inspect", name) { fstat(descriptor, &raw) }
        return FileStatus(raw)
    }

    /// Reads what is available, up to the buffer's size. Zero means the end.
    package func read(into buffer: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int {
        try systemCall("read", name) {
            VaultLibc.read(descriptor, buffer.baseAddress, min(buffer.count, Self.largestTransfer))
        }
    }

    /// Reads until the buffer is full or the input ends.
    package func fill(_ buffer: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int {
        var filled = 0
        while filled < buffer.count {
            let count = try read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[filled...]))
            if count == 0 { break }
            filled += count
        }
        return filled
    }

    /// Reads `count` bytes, or fewer where the input ends.
    package func read(atMost count: Int) throws(SystemError) -> Bytes {
        var bytes = Bytes(repeating: 0, count: count)
        let filled = try bytes.withUnsafeMutableBufferPointer { buffer throws(SystemError) in
            try fill(UnsafeMutableRawBufferPointer(buffer))
        }
        bytes.removeLast(count - filled)
        return bytes
    }

    /// Reads `count` bytes at `offset`, or fewer where the file ends.
    package func read(at offset: Int, count: Int) throws(SystemError) -> Bytes {
        // With no capacity, the initializer below writes to the empty array that all threads share.
        guard count > 0 else { return [] }
        var code: Int32 = 0
        let bytes = Bytes(unsafeUninitializedCapacity: count) { buffer, filled in
            while filled < count, let start = buffer.baseAddress {
                let result = pread(
                    descriptor, start + filled, min(count - filled, Self.largestTransfer), off_t(offset + filled))
                if result < 0, errno == EINTR { continue }
                if result < 0 { code = errno }
                if result <= 0 { break }
                filled += result
            }
        }
        guard code == 0 else { throw SystemError("read", name, code: code) }
        return bytes
    }

    /// Reads to the end, and fails with `isOverLimit` as soon as there is more than `limit`.
    package func readAll(limit: Int) throws(SystemError) -> Bytes {
        let tooLarge = SystemError.overLimit(reading: name)
        let status = try status()
        let expected = status.kind == .regular ? max(0, status.size - Int(lseek(descriptor, 0, SEEK_CUR))) : 0
        guard expected <= limit else { throw tooLarge }
        var bytes = Bytes()
        bytes.reserveCapacity(expected)
        let chunk = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)
        defer { chunk.deallocate() }
        while case let count = try read(into: chunk), count > 0 {
            guard bytes.count + count <= limit else { throw tooLarge }
            bytes.append(contentsOf: UnsafeRawBufferPointer(rebasing: chunk[..<count]))
        }
        return bytes
    }

    /// Writes everything, at `offset` if one is given.
    package func write(_ buffer: UnsafeRawBufferPointer, at offset: Int? = nil) throws(SystemError) {
        guard let start = buffer.baseAddress else { return }
        var done = 0
        while done < buffer.count {
            let count = min(buffer.count - done, Self.largestTransfer)
            do {
                done += try systemCall("write", name) {
                    if let offset { return pwrite(descriptor, start + done, count, off_t(offset + done)) }
                    return VaultLibc.write(descriptor, start + done, count)
                }
            } catch {
                // Some parents hand over a non-blocking pipe.
                guard error.code == EAGAIN else { throw error }
                var request = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
                try systemCall("write", name) { shim_poll(&request, 1, -1) }
            }
        }
    }

    package func write(_ bytes: Bytes, at offset: Int? = nil) throws(SystemError) {
        try bytes.withUnsafeBufferPointer { buffer throws(SystemError) in
            try write(UnsafeRawBufferPointer(buffer), at: offset)
        }
    }

    /// Writes a part of another file, inside the kernel where it can. Returns false if that file ends too soon.
    package func append(_ range: Range<Int>, of source: File) throws(SystemError) -> Bool {
        var offset = range.lowerBound + appendInKernel(range, of: source)
        // Whatever stopped the kernel's copy, the plain one either gets past it or names it.
        while offset < range.upperBound {
            let chunk = try source.read(at: offset, count: min(range.upperBound - offset, 1 << 16))
            guard !chunk.isEmpty else { return false }
            try write(chunk)
            offset += chunk.count
        }
        return true
    }
}
