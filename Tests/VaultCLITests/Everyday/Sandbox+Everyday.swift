import Foundation
import TestSupport
import VaultSystem

extension Sandbox {
    static let everydayPassphrase = "correct horse"

    /// A vault that opens only by passphrase, with `token` in it. No variable holds a key.
    static func behindPassphrase() throws -> Sandbox {
        let sandbox = try Sandbox()
        sandbox.variables["VAULT_KEY"] = nil
        sandbox.variables["VAULT_PASSPHRASE"] = everydayPassphrase
        try sandbox.vault("init", "secrets.vault", "--kdf", "interactive").succeed()
        try sandbox.put("token", "hunter2")
        sandbox.variables["VAULT_PASSPHRASE"] = nil
        return sandbox
    }

    /// Puts a shell script on `PATH`.
    func installScript(_ name: String, _ body: String) throws {
        try write(root + "/bin/" + name, "#!/bin/sh\n" + body + "\n")
        chmod(root + "/bin/" + name, 0o700)
    }

    /// Waits for something that another process does in its own time.
    func waitUntil(_ what: String, _ isDone: () throws -> Bool) throws {
        let deadline = Clock.elapsedMilliseconds() + 60_000
        while try !isDone() {
            guard Clock.elapsedMilliseconds() < deadline else { throw TestFailure("it never came true that \(what)") }
            Clock.sleep(milliseconds: 20)
        }
    }
}
