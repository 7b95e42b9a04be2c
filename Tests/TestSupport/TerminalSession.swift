import Foundation
import VaultSystem
import VaultText

/// A command on a real pseudo-terminal, driven as a person would.
package final class TerminalSession {
    private let master: Int32
    private let running: Running
    private var shown = Bytes()
    private var matched = 0

    init(_ command: [String], variables: [String: String], folder: String) throws {
        master = open("/dev/ptmx", O_RDWR | O_NOCTTY | O_CLOEXEC)
        let (unlock, getNumber): (UInt, UInt) = (0x4004_5431, 0x8004_5430)
        var number: Int32 = 0
        guard master >= 0, ioctl(master, unlock, &number) == 0, ioctl(master, getNumber, &number) == 0 else {
            throw TestFailure("no pseudo-terminal")
        }
        let variables = variables.merging(["TERM": "xterm"]) { given, _ in given }
        running = try Running(command, variables: variables, folder: folder, input: nil, terminal: "/dev/pts/\(number)")
    }

    deinit { close(master) }

    /// Everything that the terminal has shown.
    package var screen: String { String(decoding: shown, as: UTF8.self) }

    package var echoes: Bool {
        var settings = termios()
        return tcgetattr(master, &settings) == 0 && settings.c_lflag & tcflag_t(ECHO) != 0
    }

    /// Waits until `text` appears after what was last expected.
    package func expect(_ text: String) throws {
        while true {
            if let found = shown[matched...].firstRange(of: text.utf8) {
                matched = found.upperBound
                return
            }
            guard readMore() else { throw TestFailure("'\(text)' never appeared in: \(screen)") }
        }
    }

    /// Sends the characters as they are.
    package func press(_ keys: String) { _ = write(master, keys, keys.utf8.count) }

    /// Waits for `prompt`, and types a line.
    package func answer(_ prompt: String, with line: String) throws {
        try expect(prompt)
        press(line + "\n")
    }

    /// Waits for the end, and returns the exit status.
    package func finish() throws -> Int32 {
        while readMore() {}
        return try running.finish(within: 30).status
    }

    private func readMore() -> Bool {
        var request = pollfd(fd: master, events: Int16(POLLIN), revents: 0)
        var buffer = Bytes(repeating: 0, count: 4096)
        guard poll(&request, 1, 60_000) == 1, case let count = read(master, &buffer, buffer.count), count > 0 else {
            return false
        }
        shown += buffer[..<count]
        return true
    }
}
