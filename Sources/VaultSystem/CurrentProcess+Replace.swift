import CShim
import Glibc

extension CurrentProcess {
    /// Becomes `command`, found as a shell finds it. Returns only the reason why it could not.
    package static func replace(with command: [Bytes], variables: [Bytes]) -> SystemError {
        let (arguments, environment) = (CStringList(command), CStringList(variables))
        return withExtendedLifetime((arguments, environment)) {
            if !command.isEmpty { shim_execute(arguments.pointers, environment.pointers) }
            // The command is not named: a slip of the hand can put a secret in its place.
            return SystemError("run", "the command", code: command.isEmpty ? ENOENT : errno)
        }
    }

    /// Ends the way a child did, so that our own parent sees no difference.
    package static func end(like ending: ChildProcess.Ending) -> Never {
        switch ending {
        case .exited(let status): exit(status)
        case .killed(let number):
            var only = sigset_t()
            sigemptyset(&only)
            sigaddset(&only, number)
            signal(number, SIG_DFL)
            sigprocmask(SIG_UNBLOCK, &only, nil)
            raise(number)
            exit(128 + number)
        }
    }

    /// A path to `content` in memory, for the program that this process becomes. It names the process and not
    /// `self`, so it also works in that program's children, which often get no descriptors from it.
    package static func bequeath(_ content: Bytes) throws(SystemError) -> String {
        let file = try File.inMemory(content)
        // Above the numbers that shell scripts take for their own, unless the limit on open files is that low.
        var descriptor = fcntl(file.descriptor, F_DUPFD, 64)
        if descriptor == -1 { descriptor = try systemCall("keep", file.name) { fcntl(file.descriptor, F_DUPFD, 3) } }
        let path = "\(try Path.resolved("/proc/self"))/fd/\(descriptor)"
        try systemCall("reach", path) { access(path, F_OK) }
        return path
    }
}

extension SystemError {
    /// The arguments and the environment together were more than the kernel takes.
    package var isArgumentListTooLong: Bool { code == E2BIG }
}
