import VaultLibc
import VaultText

extension File {
    package static func pipe() throws(SystemError) -> (reader: File, writer: File) {
        var ends: [Int32] = [0, 0]
        try systemCall("create", "a pipe") { shim_pipe(&ends) }
        return (try File(owning: ends[0], name: "a pipe"), try File(owning: ends[1], name: "a pipe"))
    }

    /// A pipe from which a child reads `content`, once. It touches no disk, and a child that stops reading harms nothing.
    package static func secretInput(_ content: Bytes = []) throws(SystemError) -> File {
        let (reader, writer) = try pipe()
        guard !content.isEmpty else { return reader }
        // What fits the pipe needs no thread, and outlives this process.
        try systemCall("write", writer.name) { fcntl(writer.descriptor, F_SETFL, O_NONBLOCK) }
        let written = max(0, VaultLibc.write(writer.descriptor, content, content.count))
        guard written < content.count else { return reader }
        try Workers.detach {
            shim_silence_broken_pipe(writer.descriptor)
            // It fails only when nobody is left to read.
            try? content[written...].withUnsafeBytes { try writer.write($0) }
        }
        return reader
    }

    /// Waits until one has something to read or has ended, and says which have. Nil waits without a limit.
    package static func readable(_ files: [File], withinMilliseconds limit: Int?) throws(SystemError) -> [Bool] {
        var requests = files.map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
        let milliseconds = limit.map { Int32(clamping: max(0, $0)) } ?? -1
        try systemCall("wait for", files.first?.name ?? "") { shim_poll(&requests, Int32(files.count), milliseconds) }
        return requests.map { $0.revents != 0 }
    }
}
