import VaultSystem

struct ExitStatus: Equatable, Sendable {
    let rawValue: Int32

    static let done = ExitStatus(rawValue: 0)
    static let failed = ExitStatus(rawValue: 1)
    static let usage = ExitStatus(rawValue: 2)
    static let notFound = ExitStatus(rawValue: 3)
    static let locked = ExitStatus(rawValue: 4)
    static let damaged = ExitStatus(rawValue: 5)
    static let conflict = ExitStatus(rawValue: 6)
    static let untrusted = ExitStatus(rawValue: 7)
    static let badInput = ExitStatus(rawValue: 8)
    static let remote = ExitStatus(rawValue: 9)
    static let findings = ExitStatus(rawValue: 10)

    static var meanings: [(status: ExitStatus, meaning: String)] {
        [
            (.done, "done"), (.failed, "other failure: no vault, I/O, full disk"), (.usage, "wrong usage"),
            (.notFound, "no such entry, field or member"), (.locked, "locked: no key, wrong key or passphrase"),
            (.damaged, "damaged, not a vault, or a newer format"), (.conflict, "already exists, or in conflict"),
            (.untrusted, "untrusted vault, or role too low"), (.badInput, "bad input, or past a limit"),
            (.remote, "the remote failed or refused"), (.findings, "audit, scan, check or git check found something"),
        ]
    }
}

/// An error of a lower module that the command line can put into words. Each conforms in a file of its own.
protocol Explainable: Error {
    var failure: Failure { get }
}

extension Explainable {
    /// For a command that knows better what to do next.
    func failure(hint: String) -> Failure { Failure(failure.status, failure.message, hint: hint) }
}

/// An error as the user sees it: the cause in one line, then what to do. Neither may hold a value, a key or a stray
/// argument. Commands in either are written `vault …` in backticks, and follow the installed name.
struct Failure: Explainable {
    let status: ExitStatus
    let message: String
    var hint: String?

    init(_ status: ExitStatus, _ message: String, hint: String?) {
        self.status = status
        self.message = message
        self.hint = hint
    }

    init(_ error: any Error) {
        // Only the type is named: nobody has vouched for the description of an error from elsewhere.
        self =
            (error as? any Explainable)?.failure
            ?? Failure(.failed, "unexpected \(type(of: error))", hint: "Please report this.")
    }

    static func usage(_ message: String, hint: String) -> Failure { Failure(.usage, message, hint: hint) }

    var failure: Failure { self }
}

extension SystemError: Explainable {
    var failure: Failure { Failure(isOverLimit ? .badInput : .failed, description, hint: hint) }

    private var hint: String {
        if isOverLimit { return "`vault help limits` lists the limits." }
        if isDiskFull { return "Free some space, and run the command again." }
        if isTimeout { return "Another writer has held the lock for 30 s. Try again." }
        if isPastFileSizeLimit { return "Raise the limit on a file's size, which `ulimit -f` shows." }
        if isOutOfDescriptors { return "Raise the limit on open files, which `ulimit -n` shows." }
        if isOutOfProcesses { return "Raise the limit on processes: `ulimit -u`, or the container's." }
        if isOutOfMemory { return "Free some memory, or raise the limit that `ulimit -v` shows." }
        if isMountPoint { return "A write replaces the whole file. Mount the folder that holds it instead." }
        if isReadOnlyFileSystem { return "Mount it for writing, or use a path elsewhere." }
        return isAboutPath ? "Check the path and its permissions." : "Mend that cause, and run the command again."
    }
}
