import VaultLibc
import VaultSystem
import VaultText

/// Gives the command a terminal of its own. With the real one it could type into the user's shell, or read what is
/// typed there after Ctrl-Z.
final class TerminalRelay {
    /// The end that the command gets.
    let inside: File
    private let master: File
    private let screen: File
    /// Keys are passed on one by one. Otherwise the real terminal keeps its modes, for the rest of a pipeline.
    private let isInteractive: Bool
    private var readsKeys = File.standardInput.isTerminal
    private var savedModes: termios?
    private var typed = Bytes()
    private let chunk = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)

    /// Nil where no standard stream is a terminal.
    init?() throws(SystemError) {
        guard let screen = [File.standardOutput, .standardError, .standardInput].first(where: \.isTerminal) else {
            return nil
        }
        var path = [CChar](repeating: 0, count: 128)
        let opened = shim_open_pseudo_terminal(&path, path.count)
        let other = opened == -1 ? -1 : open(path, O_RDWR | O_NOCTTY | O_CLOEXEC)
        guard other != -1 else { throw SystemError("open", "a terminal for the sandbox", code: errno) }
        _ = fcntl(opened, F_SETFL, O_NONBLOCK)
        master = try File(owning: opened, name: "a terminal")
        inside = try File(owning: other, name: "a terminal")
        self.screen = screen
        isInteractive = readsKeys && File.standardOutput.isTerminal
        var modes = termios()
        tcgetattr(readsKeys ? STDIN_FILENO : screen.descriptor, &modes)
        if !isInteractive {
            modes.c_lflag &= ~tcflag_t(ECHO)
            modes.c_oflag &= ~tcflag_t(OPOST)
        }
        tcsetattr(other, TCSANOW, &modes)
        copySize()
    }

    deinit { chunk.deallocate() }

    /// Whether Ctrl-Z and its like reach the command alone.
    var hasKeyboard: Bool { savedModes != nil }

    /// The kernel tells the command of a change.
    func copySize() {
        var size = winsize()
        if ioctl(screen.descriptor, UInt(TIOCGWINSZ), &size) == 0 {
            _ = ioctl(master.descriptor, UInt(TIOCSWINSZ), &size)
        }
    }

    /// Relays until one of `others` is readable, and says which are.
    func relay(untilReadable others: [File]) -> [Bool] {
        while true {
            let wantsKeys = typed.isEmpty && claimKeyboard()
            var requests = others.map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
            requests.append(
                pollfd(fd: master.descriptor, events: Int16(typed.isEmpty ? POLLIN : POLLIN | POLLOUT), revents: 0))
            if wantsKeys { requests.append(pollfd(fd: STDIN_FILENO, events: Int16(POLLIN), revents: 0)) }
            // No signal says that a running job was brought to the foreground.
            guard poll(&requests, nfds_t(requests.count), readsKeys && !wantsKeys ? 200 : -1) > 0 else { continue }
            _ = showOutput()
            if wantsKeys, requests.last?.revents != 0, claimKeyboard() { readKeys() }
            if !typed.isEmpty { typed.removeFirst(max(0, write(master.descriptor, typed, typed.count))) }
            let ready = requests.prefix(others.count).map { $0.revents != 0 }
            if ready.contains(true) { return ready }
        }
    }

    /// Shows what is left, and puts the real terminal back as it was. Input that the command's output made the
    /// terminal send is dropped, or the shell would read it.
    func release() {
        for _ in 0..<64 { guard showOutput() else { break } }
        if var modes = savedModes { tcsetattr(STDIN_FILENO, TCSAFLUSH, &modes) }
        savedModes = nil
    }

    /// Whether what is typed now is meant for the command.
    private func claimKeyboard() -> Bool {
        guard readsKeys, [getpgrp(), -1].contains(tcgetpgrp(STDIN_FILENO)) else { return false }
        guard savedModes == nil else { return true }
        var modes = termios()
        guard tcgetattr(STDIN_FILENO, &modes) == 0 else { return false }
        // A pager or a password prompt further down the pipeline changes the modes.
        guard isInteractive else { return modes.c_lflag & tcflag_t(ICANON | ECHO) == tcflag_t(ICANON | ECHO) }
        // A Ctrl-D that was typed ahead would turn into a NUL.
        while readsKeys, typed.count < 4096, (try? File.readable([.standardInput], withinMilliseconds: 0)) == [true] {
            readKeys()
        }
        savedModes = modes
        cfmakeraw(&modes)
        tcsetattr(STDIN_FILENO, TCSANOW, &modes)
        return true
    }

    private func readKeys() {
        let count = read(STDIN_FILENO, chunk.baseAddress, chunk.count)
        if count > 0 {
            typed += chunk[..<count]
        } else if count == 0, savedModes == nil, File.standardInput.isTerminal {
            let endOfInput: UInt8 = 4
            typed.append(endOfInput)
        } else if count == 0 || errno != EAGAIN {
            readsKeys = false
        }
    }

    private func showOutput() -> Bool {
        guard let count = try? master.read(into: chunk), count > 0 else { return false }
        try? screen.write(UnsafeRawBufferPointer(rebasing: chunk[..<count]))
        return true
    }
}
