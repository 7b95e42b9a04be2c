import TestSupport

extension Sandbox {
    /// Runs `ssh-keygen`, and returns the line of the public key.
    @discardableResult
    func makeSSHKey(_ name: String, type: String = "ed25519", passphrase: String = "") throws -> String {
        try run(["ssh-keygen", "-q", "-t", type, "-a", "2", "-N", passphrase, "-C", "ana at work", "-f", name])
            .succeed()
        return try text(name + ".pub")
    }
}
