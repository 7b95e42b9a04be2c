import TestSupport
import Testing
import VaultCore
import VaultCrypto
import VaultText

extension Sandbox {
    var keyPath: String { home + "/.config/vault/key" }

    /// A vault with `token` in it, which only the default key file opens.
    static func withKeyFile() throws -> Sandbox {
        let box = try Sandbox()
        box.variables["VAULT_KEY"] = nil
        try box.vault("init", "secrets.vault", "--key").succeed()
        try box.put("token", "hunter2")
        return box
    }

    /// Runs `ssh-keygen`, and returns the line of the public key.
    @discardableResult
    func makeSSHKey(_ name: String, type: String = "ed25519", passphrase: String = "") throws -> String {
        try run(["ssh-keygen", "-q", "-t", type, "-a", "2", "-N", passphrase, "-C", "ana at work", "-f", name])
            .succeed()
        return try text(name + ".pub")
    }

    func completions(of line: String) throws -> [String] { try vault("complete", "bash", input: line).succeed().lines }

    /// With whatever key this machine has: joins a new vault, reads, writes, merges in git and out of it, and is removed.
    func liveAsAMember(publicKey: String) throws {
        let owner = try Sandbox.withVault()
        try owner.put("token", "hunter2")
        let pin = try owner.vault("member", "add", "ana", publicKey, "--role", "writer", "--yes").succeed().text
        try owner.send(to: self)
        try vault("trust", pin.trimmed).succeed()
        #expect(try get("token") == "hunter2")
        try vault("set", "own", "--local", input: "only here").succeed()
        try shell("git init -q -b main; vault git setup; git add -A; git commit -qm first").succeed()

        try shell("git checkout -qb side; echo by ana | vault add side; git commit -qam side; git checkout -q main")
            .succeed()
        try owner.put("theirs", "by the owner")
        try merge(from: owner).succeed()
        try shell("git commit -qam theirs; git merge -q --no-edit side").succeed()
        try owner.merge(from: self).succeed()
        #expect(try owner.get("side") == "by ana" && get("theirs") == "by the owner" && get("own") == "only here")

        try owner.vault("member", "rm", "ana").succeed()
        try owner.send(to: self)
        #expect(try vault("get", "token").status == 4)
    }

    /// Runs `script` under `strace`. No secret may be in a new program's arguments or environment, or be written to
    /// anything but a pipe or a socket. One of them must pass that way, which shows that the trace would have it.
    func expectOnlyInTransit(_ secrets: [Bytes], during script: String) throws {
        let calls = "trace=execve,write,pwrite64,writev,sendto,sendmsg"
        let strace = ["strace", "-f", "-v", "-y", "-xx", "-s", "65536", "-e", calls, "-o", root + "/trace"]
        try run(strace + ["sh", "-ec", script]).succeed()
        func escaped(_ bytes: Bytes) -> String { bytes.map { "\\x" + Hex.encode([$0]) }.joined() }
        let needles = secrets.map(escaped)
        let channels = ["pipe:", "socket:"].map { "<" + escaped(Bytes($0.utf8)) }
        let lines = try text(root + "/trace").split(separator: "\n")
        let carrying = lines.filter { line in needles.contains { line.contains($0) } }.map { $0.prefix { $0 != "," } }
        #expect(!carrying.isEmpty)
        #expect(carrying.filter { call in !channels.contains { call.contains($0) } } == [])
    }

    /// The seed in a plain key file or an open SSH key, as bytes and as hex digits.
    func seed(inKeyFile name: String) throws -> [Bytes] {
        let stored: StoredKey? = try read(name).withUnsafeBytes { text in
            if case .secret(let key) = try? KeyText(text) { return key.pair.stored }
            if case .open(let key) = try SSHPrivateKey(text) { return key.stored }
            return nil
        }
        let seed = try #require(stored).secret.lend { Bytes($0) }
        return [seed, Bytes(Hex.encode(seed).utf8)]
    }
}
