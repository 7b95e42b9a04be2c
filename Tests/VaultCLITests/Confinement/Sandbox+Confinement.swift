import TestSupport
import VaultSystem
import VaultText

extension Sandbox {
    static let boundSecret = "sk-made/up+secret-0123456789"

    /// With the setting `dev/MODE`, so that there is something to select.
    static func forConfinement() throws -> Sandbox {
        let box = try withVault()
        try box.vault("add", "dev/MODE", "--tag", "not-secret", input: "test").succeed()
        return box
    }

    /// Binds `dev/ACME`, whose URL is in `ACME_URL`.
    func bind(to url: String, _ more: String...) throws {
        let command = ["vault", "add", "dev/ACME", "--service", url, "--url-var", "ACME_URL"] + more
        try run(command, input: Bytes(Self.boundSecret.utf8)).succeed()
    }

    /// Runs a script of bash in a sandbox, with `dev/` selected.
    func confined(_ script: String, _ options: String..., with: [String: String?] = [:]) throws -> Outcome {
        try run(Self.confining(script, options), with: with)
    }

    static func confining(_ script: String, _ options: [String] = []) -> [String] {
        ["vault", "run", "--sandbox", "dev/"] + options + ["--", "bash", "-ec", script]
    }

    /// As root, gives the sandbox to an ordinary user, and returns the words that run a command as them.
    func becomeOrdinaryUser() throws -> [String] {
        guard Self.isRoot else { return [] }
        try run(["cp", Path.folder(of: Project.binary) + "/vault-broker", root + "/bin"]).succeed()
        try handOver(to: 65534)
        return ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    }

    /// The ids of the processes below `parent`.
    func descendants(of parent: Int32) throws -> [Int32] {
        try run(["pgrep", "-P", String(parent)]).lines.compactMap { Int32($0) }.flatMap {
            try [$0] + descendants(of: $0)
        }
    }
}
