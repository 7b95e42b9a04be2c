import TestSupport
import VaultSystem

extension Sandbox {
    /// Only root can act as other users.
    static var isRoot: Bool { CurrentProcess.user == 0 }

    /// Gives the whole sandbox to `user`, with a copy of the binary, which may lie where only root can reach it.
    func handOver(to user: Int) throws {
        try shell("cd ..; cp --remove-destination \"$(realpath bin/vault)\" bin/vault; chown -R \(user):\(user) .")
            .succeed()
        try shell("chmod 755 .. ../bin .").succeed()
    }

    @discardableResult
    func shell(as user: Int, _ script: String, with: [String: String?] = [:]) throws -> Outcome {
        try run(["setpriv", "--reuid=\(user)", "--regid=\(user)", "--clear-groups", "bash", "-ec", script], with: with)
    }
}
