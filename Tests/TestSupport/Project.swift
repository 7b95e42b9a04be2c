import Testing
import VaultSystem

package enum Project {
    package static let root: String = Path.folder(of: Path.folder(of: Path.folder(of: #filePath)))
    /// `make test` points this at the shipped binary. A bare `swift test` takes the debug build.
    package static let binary: String = Variables.process["VAULT_BINARY"] ?? root + "/.build/debug/vault"
    /// `make interop` turns on the tests that need other people's programs.
    package static let runsInterop: Bool = Variables.process.isSet("VAULT_INTEROP")

    #if os(Linux)
        package static let isLinux: Bool = true
    #else
        package static let isLinux: Bool = false
    #endif

    /// With no link on the way, since tests compare paths.
    static let temporaryFolder = isLinux ? "/tmp" : "/private/tmp"

    private static let linuxOnly = ["strace", "/proc/", "/dev/full", "/dev/shm", "setfacl", "setpriv", "ulimit -v"]

    package static func fixture(_ name: String) -> String { root + "/Tests/Fixtures/" + name }

    /// On macOS, cancels the test if its command takes something that only Linux has.
    static func requireSystem(for command: [String]) throws {
        guard !isLinux, let need = linuxOnly.first(where: { need in command.contains { $0.contains(need) } }) else {
            return
        }
        try Test.cancel("only Linux has \(need)")
    }
}
