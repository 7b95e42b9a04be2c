import TestSupport
import VaultSystem
import VaultText

extension Sandbox {
    static let remoteURL = "s3://media/team/secrets.vault"
    static let remoteKey = "team/secrets.vault"

    /// The variables with which `clone` reaches a store on loopback.
    static func awsVariables(_ endpoint: String) -> [String: String?] {
        [
            "AWS_ACCESS_KEY_ID": StandInStore.keyId, "AWS_SECRET_ACCESS_KEY": StandInStore.secret,
            "AWS_ENDPOINT_URL": endpoint, "AWS_REGION": "auto",
        ]
    }

    /// Adds an `r2` set whose endpoint is stored, so that no request can leave loopback.
    func addSet(
        _ name: String = "r2/media", at endpoint: String, keyId: String = StandInStore.keyId,
        secret: String = StandInStore.secret, bucket: String = StandInStore.bucket, _ more: [String] = []
    ) throws -> Outcome {
        let fields = ["--account-id", StandInStore.accountId, "--access-key-id", keyId, "--bucket", bucket]
        return try run(
            ["vault", "add", name, "--r2", "--endpoint", endpoint] + fields + more, input: Bytes(secret.utf8))
    }

    /// Stores a set for the store, and makes that this copy's remote.
    func useRemote(at endpoint: String) throws {
        try addSet(at: endpoint).succeed()
        try vault("remote", "set", Self.remoteURL, "--credentials", "r2/media").succeed()
    }

    /// Adds a member, and returns the key.
    func addSyncMember(_ name: String, role: String) throws -> String {
        try vault("member", "add", name, "--new-key", "--role", role, "--yes").succeed().lines[0]
    }

    /// Another machine, which has cloned the remote.
    static func cloned(from endpoint: String, key: String?) throws -> Sandbox {
        let box = try Sandbox()
        box.variables["VAULT_KEY"] = key
        try box.vault("clone", remoteURL, ".", "--credentials", "r2/media", with: awsVariables(endpoint)).succeed()
        return box
    }

    @discardableResult
    func sync() throws -> Outcome { try vault("sync").succeed() }

    /// Whether the vault file is exactly `bytes`. A failed comparison of the arrays would print them.
    func vaultIs(_ bytes: Bytes?) throws -> Bool { try read("secrets.vault") == bytes }
}

extension StandInStore {
    var vaultBytes: Bytes? { state.objects[Sandbox.remoteKey] }

    func replaceVault(with bytes: Bytes?) { change { $0.objects[Sandbox.remoteKey] = bytes } }
}

extension LoopbackServer.Request {
    var uploadsVault: Bool { method == "PUT" && path.hasSuffix(Sandbox.remoteKey) }
}
