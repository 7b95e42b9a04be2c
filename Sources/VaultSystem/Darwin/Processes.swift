import VaultLibc

extension CurrentProcess {
    static var descriptorFolder: String { "/dev/fd" }

    package static func executablePath() throws(SystemError) -> String {
        var started = [CChar](repeating: 0, count: Int(PATH_MAX) + 1)
        try systemCall("find", "this program") { shim_executable_path(&started, UInt32(PATH_MAX)) }
        // That path may be relative, or a link.
        return try Path.text(realpath(started, nil), "find", "this program")
    }

    /// Nothing to do: macOS refuses no allocation for `ulimit -v`.
    static func reportMemoryLimit(program: String) {}
}

extension Path {
    /// The home folder of the account, for when `HOME` is not set.
    package static func accountHome() -> String? {
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: 1 << 14) { strings in
            var account = passwd()
            var found: UnsafeMutablePointer<passwd>?
            guard getpwuid_r(geteuid(), &account, strings.baseAddress, strings.count, &found) == 0, found != nil,
                let home = account.pw_dir.flatMap({ String(validatingCString: $0) })
            else { return nil }
            return isAbsolute(home) ? home : nil
        }
    }
}

extension Clock {
    static var countingSleep: clockid_t { CLOCK_MONOTONIC }
}

/// Values for the C library to fill in. They are pointers here, and structures on Linux.
package enum SpawnSettings {
    package static var blankActions: posix_spawn_file_actions_t? { nil }
    package static var blankAttributes: posix_spawnattr_t? { nil }
    package static var newSession: Int32 { POSIX_SPAWN_SETSID }
}

extension pthread_t {
    static var blank: pthread_t? { nil }
}
