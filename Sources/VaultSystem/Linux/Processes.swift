import VaultLibc
import VaultText

extension CurrentProcess {
    static var descriptorFolder: String { "/proc/self/fd" }

    package static func executablePath() throws(SystemError) -> String { try Path.resolved("/proc/self/exe") }

    static func reportMemoryLimit(program: String) { shim_report_memory_limit(program) }
}

extension Path {
    /// The home folder of the account, for when `HOME` is not set. A static binary cannot ask NSS.
    package static func accountHome() -> String? {
        guard let table = try? File.reading("/etc/passwd").readAll(limit: 1 << 24) else { return nil }
        let user = String(geteuid()).utf8
        for line in table.split(separator: .lineFeed) {
            let columns = line.split(separator: .colon, omittingEmptySubsequences: false)
            if columns.count >= 6, columns[2].elementsEqual(user), columns[5].first == .slash {
                return String(validating: columns[5], as: UTF8.self)
            }
        }
        return nil
    }
}

extension Clock {
    static var countingSleep: clockid_t { CLOCK_BOOTTIME }
}

/// Values for the C library to fill in. They are structures here, and pointers on macOS.
package enum SpawnSettings {
    package static var blankActions: posix_spawn_file_actions_t { posix_spawn_file_actions_t() }
    package static var blankAttributes: posix_spawnattr_t { posix_spawnattr_t() }
    /// `POSIX_SPAWN_SETSID`, which Swift does not import.
    package static var newSession: Int32 { 0x80 }
}

extension pthread_t {
    static var blank: pthread_t { 0 }
}
