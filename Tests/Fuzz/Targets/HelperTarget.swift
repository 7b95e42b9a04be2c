import VaultCore
import VaultEnvironment
import VaultSystem

@testable import VaultKit

extension FuzzTarget {
    /// What other processes say to us. Each parser gets every input.
    static let helpers = FuzzTarget(name: "helpers", seeds: helperSeeds) { input in
        try [readAgentMessage, readGitRequest].map { try $0(input) }.contains(true)
    }

    private static func readAgentMessage(_ input: Bytes) throws -> Bool {
        guard let message = try attempt({ try input.withUnsafeBytes { try AgentMessage(parsing: $0) } }) else {
            return false
        }
        try require(message.encoded.lend { Bytes($0) } == input, "an agent's message has one encoding")
        return true
    }

    private static func readGitRequest(_ input: Bytes) throws -> Bool {
        guard let request = try attempt({ try GitCredential(request: input) }) else { return false }
        try require(request.candidates.allSatisfy { $0.part(after: "git/") != nil }, "git stays in its folder")
        guard let name = request.homes.first, let content = request.stored(in: Content()) else { return false }
        try require(request.describes(content), "git finds the login that it stored")
        if let answer = try attempt({ try GitCredential.answer(from: NamedContent(name, content)) }) {
            try require(try GitCredential(request: answer).describes(content), "git's answer reads back")
        }
        return true
    }

    private static func helperSeeds() -> [Bytes] {
        let identity = Identity(key: Forgery.keys[0], pin: .zero, isBoundToVault: false)
        let vault = UnlockedVault(id: .zero, path: "/srv/é.vault", lifetime: .standard)
        let messages: [AgentMessage] = [
            .hold(identity, vault), .find(vault: .zero, identity.key.publicKey), .describe(index: 1), .stop, .done,
            .key(identity), .description(vault, process: 2),
        ]
        let texts = [
            "protocol=https\nhost=example.com:8443\npath=a/b.git\nusername=ci\npassword=p=q\n\n",
            "protocol=http\r\nhost=a\r\npassword=p\r\npassword_expiry_utc=1800000000\r\noauth_refresh_token=t\r\n",
        ]
        return messages.map { $0.encoded.lend { Bytes($0) } } + texts.map(Bytes.init(text:))
    }
}
