import VaultLibc

extension CurrentProcess {
    package static var id: Int { Int(getpid()) }

    /// Starts this binary again, to outlive the command. It gets `input` as standard input, and must call `detach`.
    package static func startInBackground(_ arguments: [String], input: File, variables: Variables) throws(SystemError)
    {
        let nowhere = try File.updating("/dev/null")
        _ = try ChildProcess(
            [executablePath()] + arguments, variables: variables, files: [0: input, 1: nowhere, 2: nowhere], folder: "/"
        )
    }

    /// Leaves the terminal's session, and closes what was inherited: a caller may be waiting for a pipe's end.
    package static func detach() {
        setsid()
        closeInherited()
    }

    /// Closes every descriptor but the standard streams.
    package static func closeInherited() {
        for name in (try? RawPath(descriptorFolder.utf8).names()) ?? [] {
            if let descriptor = Int32(String(decoding: name, as: UTF8.self)), descriptor > STDERR_FILENO {
                close(descriptor)
            }
        }
    }

    /// Runs `body` while Ctrl-C and Ctrl-\ are for a child alone. For a process with one thread.
    package static func ignoringInterrupts<Value>(_ body: () throws -> Value) rethrows -> Value {
        var typed = sigset_t()
        var earlier = sigset_t()
        sigemptyset(&typed)
        for number in [SIGINT, SIGQUIT] { sigaddset(&typed, number) }
        // Blocked, since a child would inherit "ignored". Ignoring them afterwards drops those that are pending.
        sigprocmask(SIG_BLOCK, &typed, &earlier)
        defer {
            for number in [SIGINT, SIGQUIT] { signal(number, signal(number, SIG_IGN)) }
            sigprocmask(SIG_SETMASK, &earlier, nil)
        }
        return try body()
    }
}
