import VaultCore
import VaultCrypto
import VaultEnvironment
import VaultMigration
import VaultSystem
import VaultText

@testable import VaultEngine

extension FuzzTarget {
    /// What other programs hand us: the agent's messages, git's and docker's requests, and otpauth URIs.
    /// Each parser gets every input.
    static let helpers = FuzzTarget(name: "helpers", seeds: helperSeeds) { input in
        try [readAgentMessage, readGitRequest, readDockerRequest, readOneTimePassword].map { try $0(input) }.contains(
            true)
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

    private static func readDockerRequest(_ input: Bytes) throws -> Bool {
        let request = try attempt { try JSONValue.strict(input) }
        _ = (request?["Username"]?.bytes, request?["Secret"]?.bytes)
        let address = request?["ServerURL"]?.string ?? input.lossyText.trimmed
        guard let name = try attempt({ try DockerLogins.entryName(address) }) else { return false }
        try require(name.part(after: "docker/") != nil, "docker stays in its folder")
        return request != nil
    }

    private static func readOneTimePassword(_ input: Bytes) throws -> Bool {
        guard let password = try attempt({ try OneTimePassword(input) }) else { return false }
        for time in [0, UInt64.max] {
            let code = password.code(at: time).utf8
            let isSteam = code.count == 5 && code.allSatisfy(\.isASCIIAlphanumeric)
            let isDecimal = (6...10).contains(code.count) && code.allSatisfy(\.isASCIIDigit)
            try require(isSteam || isDecimal, "a code is 6 to 10 digits, or Steam's 5 characters")
            try require(password.secondsLeft(at: time) > 0, "a code has time left")
        }
        return true
    }

    private static func helperSeeds() -> [Bytes] {
        let identity = Identity(key: Forgery.keys[0], pin: .zero, isBoundToVault: false)
        let ssh = Identity(key: SSHKey(seed: Forgery.keys[0].seed), pin: nil, isBoundToVault: false)
        let vault = UnlockedVault(id: .zero, path: "/srv/é.vault", lifetime: .standard)
        let messages: [AgentMessage] = [
            .hold(identity, vault), .find(vault: .zero, identity.key.publicKey), .describe(index: 1), .stop, .done,
            .key(identity), .description(vault, process: 2), .hold(ssh, vault), .key(ssh),
        ]
        let texts = [
            "protocol=https\nhost=example.com:8443\npath=a/b.git\nusername=ci\npassword=p=q\n\n",
            "protocol=http\r\nhost=a\r\npassword=p\r\npassword_expiry_utc=1800000000\r\noauth_refresh_token=t\r\n",
            #"{"ServerURL": "https://registry.example.com/v1/", "Username": "ci", "Secret": "\ud83d\udd11"}"#,
            "otpauth://totp/a%20b:ci?secret=JBSWY3DPEHPK3PXP%3D&algorithm=SHA256&digits=8&period=60#x",
            "otpauth://totp/a?algorithm=sha-512&secret=JBSW+Y3DP", "jbsw y3dp-ehpk 3pxp==",
        ]
        return messages.map { $0.encoded.lend { Bytes($0) } } + texts.map(Bytes.init(text:))
    }
}
