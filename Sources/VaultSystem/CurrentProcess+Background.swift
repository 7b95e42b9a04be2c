import Glibc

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
        for name in (try? RawPath("/proc/self/fd".utf8).names()) ?? [] {
            if let descriptor = Int32(String(decoding: name, as: UTF8.self)), descriptor > 2 { close(descriptor) }
        }
    }
}
