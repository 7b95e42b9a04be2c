import VaultLibc
import VaultText

extension CurrentProcess {
    /// Becomes `command`, found as a shell finds it. Returns only the reason why it could not.
    package static func replace(with command: [Bytes], variables: [Bytes]) -> SystemError {
        let arguments = CStringList(command)
        let environment = CStringList(variables)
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
}

extension SystemError {
    /// The arguments and the environment together were more than the kernel takes.
    package var isArgumentListTooLong: Bool { code == E2BIG }
}
