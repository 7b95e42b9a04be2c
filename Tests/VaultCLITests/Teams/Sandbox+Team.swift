import TestSupport
import VaultSystem

struct VaultInfo: Decodable {
    let id: String
    let pin: String
    let revision: Int
}

extension Sandbox {
    func info() throws -> VaultInfo { try vault("info", "--json").json(VaultInfo.self) }

    /// Another machine with a key of its own, which becomes a member, gets a copy and trusts it.
    func join(_ name: String, as role: String) throws -> Sandbox {
        let other = try Sandbox()
        try vault("member", "add", name, other.vault("pubkey").text, "--role", role, "--yes").succeed()
        try send(to: other)
        try other.vault("trust", info().id).succeed()
        return other
    }

    /// Copies this machine's vault to the other's working folder.
    func send(to other: Sandbox, as name: String = "secrets.vault") throws {
        try other.write(name, read("secrets.vault"))
    }

    func merge(from other: Sandbox, _ options: String...) throws -> Outcome {
        try other.send(to: self, as: "theirs")
        return try run(["vault", "merge", "theirs"] + options)
    }

    func memberRoles() throws -> [String: String] {
        struct Listed: Decodable {
            let name: String
            let role: String
        }
        let members = try vault("member", "ls", "--json").json([Listed].self)
        return Dictionary(uniqueKeysWithValues: members.map { ($0.name, $0.role) })
    }
}
