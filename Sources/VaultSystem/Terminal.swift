import VaultLibc
import VaultText

/// The controlling terminal. Prompts use it, so that standard input and output stay free for data.
package struct Terminal: Sendable {
    /// The kernel drops what is typed past this in one line.
    package static let lineLimit = 4096

    package let file: File

    /// Nil where the process has no terminal.
    package init?() {
        guard let file = try? File.open("/dev/tty", flags: O_RDWR) else { return nil }
        self.file = file
    }

    package func write(_ text: String) throws(SystemError) { try file.write(Bytes(text.utf8)) }

    /// Asks, and reads one line into `buffer`. Returns its length without the line end, or nil at the end of input.
    package func readLine(
        _ prompt: String, hidden: Bool, into buffer: UnsafeMutableRawBufferPointer
    ) throws(SystemError) -> Int? {
        if hidden { try systemCall("use", "the terminal") { shim_hide_typing(file.descriptor) } }
        defer {
            if hidden {
                shim_show_typing()
                try? write("\n")
            }
        }
        try write(prompt)
        var count = 0
        while count == 0 || buffer[count - 1] != .lineFeed {
            let more = try file.read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[count...]))
            if more == 0 { return count == 0 ? nil : count }
            count += more
            guard count < min(buffer.count, Self.lineLimit) else {
                throw SystemError("read", "the line", code: EMSGSIZE)
            }
        }
        return count - 1
    }

    /// Drops typed input that nobody has read, so that it cannot reach the shell. Returns whether there was any.
    package func discardInput() -> Bool {
        let isPending = shim_pending_input(file.descriptor) > 0
        if isPending { tcflush(file.descriptor, TCIFLUSH) }
        return isPending
    }
}
