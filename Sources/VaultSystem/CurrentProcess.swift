import VaultLibc
import VaultText

/// The running program. Only the command line calls these: a library leaves its host's process alone.
package enum CurrentProcess {
    /// No core dump and no crash report from here on. On Linux, no debugger either; on macOS that is the signature's job.
    package static func hideMemory() {
        shim_forbid_inspection()
        shim_reset_crash_signals()
    }

    /// Passing `ulimit -f` fails the write, and passing `ulimit -v` prints one line and exits 1. Either would otherwise
    /// end in a signal. Call it after `hideMemory`. Children are not affected.
    package static func reportResourceLimits(program: String) {
        shim_survive_file_size_limit()
        reportMemoryLimit(program: program)
    }

    /// The arguments as they came, the program's name first. They need not be UTF-8.
    package static var arguments: [Bytes] {
        (0..<Int(CommandLine.argc)).compactMap { index in
            CommandLine.unsafeArgv[index].map { Bytes(UnsafeRawBufferPointer(start: $0, count: strlen($0))) }
        }
    }

    package static var user: UInt32 { geteuid() }
    package static var root: UInt32 { 0 }

    /// Nothing is buffered in libc, so the exit handlers are skipped.
    package static func exit(_ status: Int32) -> Never { _exit(status) }
}
