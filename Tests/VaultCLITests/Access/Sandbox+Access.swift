import TestSupport

extension Sandbox {
    static let teamEntries: [String] = ["common/url", "dev/db", "prod/db", "prod/pay/key", "staging/db", "top"]

    /// Stores `teamEntries`, each with a value that holds its name.
    func fillForTeam() throws {
        for name in Self.teamEntries { try put(name, "first value of " + name) }
    }

    /// Another machine with a key of its own, which gets `folders`, a copy and the pin.
    func join(_ name: String, only folders: String...) throws -> Sandbox {
        let other = try Sandbox()
        try run(["vault", "member", "add", name, other.vault("pubkey").text, "--yes"] + Self.only(folders)).succeed()
        try send(to: other)
        try other.vault("trust", info().pin).succeed()
        return other
    }

    static func only(_ folders: [String]) -> [String] { folders.flatMap { ["--only", $0] } }

    func exposed() throws -> [String] {
        struct Listed: Decodable {
            let name: String
            let exposed: Bool
        }
        return try vault("ls", "--json").json([Listed].self).filter(\.exposed).map(\.name)
    }
}
