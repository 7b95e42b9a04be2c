import VaultLibc
import VaultSystem
import VaultText

/// A command on a real pseudo-terminal, driven as a person would.
package final class TerminalSession {
    private let master: Int32
    private let running: Running
    private var shown = Bytes()
    private var matched = 0

    init(_ command: [String], variables: [String: String], folder: String) throws {
        var path = [CChar](repeating: 0, count: 128)
        master = shim_open_pseudo_terminal(&path, path.count)
        guard master >= 0 else { throw TestFailure("no pseudo-terminal") }
        let terminal = String(decoding: path.prefix { $0 != 0 }.map { UInt8($0) }, as: UTF8.self)
        let variables = variables.merging(["TERM": "xterm"]) { given, _ in given }
        // On macOS, opening a terminal before the program starts does not make it the controlling one.
        let claiming = Project.isLinux ? [] : ["/bin/sh", "-c", #"exec <"$0"; exec "$@""#, terminal]
        running = try Running(claiming + command, variables: variables, folder: folder, input: nil, terminal: terminal)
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
        guard shim_poll(&request, 1, 60_000) == 1, case let count = read(master, &buffer, buffer.count), count > 0
        else {
            return false
        }
        shown += buffer[..<count]
        return true
    }
}
