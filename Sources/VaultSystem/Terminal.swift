import VaultLibc
import VaultText

/// The controlling terminal. Prompts use it, so that standard input and output stay free for data.
package struct Terminal: Sendable {
    /// The most bytes that a hidden prompt takes.
    package static let lineLimit = 64 << 10
    /// A paste arrives in pieces, with pauses shorter than this.
    private static let pastePauseMicroseconds: UInt32 = 100_000

    package let file: File

    /// Nil where the process has no terminal.
    package init?() {
        guard let file = try? File.open("/dev/tty", flags: O_RDWR) else { return nil }
        self.file = file
    }

    /// How many columns a terminal gives the scalar.
    package static func columns(of scalar: Unicode.Scalar) -> Int { Int(shim_columns(scalar.value)) }

    package func write(_ text: String) throws(SystemError) { try file.write(Bytes(text.utf8)) }

    /// Asks, and reads one line into `buffer`. Returns its length without the line end, or nil at the end of input.
    package func readLine(
        _ prompt: String, hidden: Bool, into buffer: UnsafeMutableRawBufferPointer
    ) throws(SystemError) -> Int? {
        // The kernel edits a visible line. It holds only 1,024 bytes on macOS, so a hidden one is edited here.
        let keys = hidden ? EditingKeys(of: file) : nil
        if hidden { try systemCall("use", "the terminal") { shim_hide_typing(file.descriptor) } }
        defer {
            if hidden {
                shim_show_typing()
                try? write("\n")
            }
        }
        try write(prompt)
        var (count, isTooLong) = (0, false)
        // One byte at a time, since the next line belongs to the next prompt. A line that is too long is read to its
        // end, or the rest would reach the shell.
        var byte: UInt8 = 0
        while try read(&byte), byte != keys?.endOfInput, byte != .lineFeed {
            if let kept = keys?.length(of: buffer[..<count], after: byte) {
                count = kept
            } else if count < buffer.count {
                buffer[count] = byte
                count += 1
            } else {
                isTooLong = true
            }
        }
        guard !isTooLong else { throw .overLimit(reading: "the line") }
        return count == 0 && byte != .lineFeed ? nil : count
    }

    /// Drops typed input that nobody has read, so that it cannot reach the shell. Returns whether there was any.
    package func discardInput() -> Bool {
        _ = shim_hide_typing(file.descriptor)
        defer { shim_show_typing() }
        var hadInput = false
        while shim_pending_input(file.descriptor) > 0 {
            hadInput = true
            tcflush(file.descriptor, TCIFLUSH)
            usleep(Self.pastePauseMicroseconds)
        }
        return hadInput
    }

    private func read(_ byte: inout UInt8) throws(SystemError) -> Bool {
        try withUnsafeMutableBytes(of: &byte) { bytes throws(SystemError) in try file.read(into: bytes) == 1 }
    }
}

/// The keys that `stty` has set for editing a line.
private struct EditingKeys {
    let endOfInput: UInt8
    private let erase: UInt8
    private let eraseWord: UInt8
    private let eraseLine: UInt8

    init(of terminal: File) {
        var settings = termios()
        tcgetattr(terminal.descriptor, &settings)
        (endOfInput, erase, eraseWord, eraseLine) = withUnsafeBytes(of: settings.c_cc) {
            ($0[Int(VEOF)], $0[Int(VERASE)], $0[Int(VWERASE)], $0[Int(VKILL)])
        }
    }

    /// How much of `line` is left after `key`, or nil if that key erases nothing.
    func length(of line: Slice<UnsafeMutableRawBufferPointer>, after key: UInt8) -> Int? {
        switch key {
        case erase: line.lastIndex { !UTF8.isContinuation($0) } ?? 0
        case eraseWord: line.reversed().drop { $0 == .space }.drop { $0 != .space }.count
        case eraseLine: 0
        default: nil
        }
    }
}
