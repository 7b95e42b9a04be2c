import Foundation
import TestSupport
import VaultSystem
import VaultText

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

    /// For a process that is not our child, and may stay a zombie.
    func waitForEnd(of process: Int32) throws {
        try waitUntil("the process ended") {
            let state = try run(["/bin/ps", "-o", "state=", "-p", String(process)]).text.trimmed
            return state.isEmpty || state.hasPrefix("Z")
        }
    }

    /// Leaves `name` in conflict, by merging two copies that set it differently.
    func putInConflict(_ name: String) throws {
        try shell("cp secrets.vault copy.vault").succeed()
        try put(name, "our side of it, long enough 7Kq2")
        try vault("--vault", "copy.vault", "set", name, input: "their side of it, long enough 9Zp4").succeed()
        guard try vault("merge", "copy.vault").status == 6 else { throw TestFailure("the merge found no conflict") }
    }

    /// Exposes every shared entry that exists.
    func addAndRemoveMember() throws {
        try shell("vault member add gone --new-key --yes; vault member rm gone").succeed()
    }

    func protect(_ name: String, _ value: String, under passphrase: String = "own") throws {
        let command = ["vault", "set", name, "--protect", "--kdf", "interactive"]
        try run(command, input: Bytes(value.utf8), with: ["VAULT_PROTECT_PASSPHRASE": passphrase]).succeed()
    }
}
