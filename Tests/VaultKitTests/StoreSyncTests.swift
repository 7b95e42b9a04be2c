import TestSupport
import Testing
import VaultKit

final class StoreSyncTests {
    private let box: Sandbox
    private let remote: StandInStore
    private let warnings = Log()
    private let text = SecretKey<String>("text")

    init() throws {
        (box, remote) = (try Sandbox.withVault(), try StandInStore())
        let set = ["--account-id", StandInStore.accountId, "--access-key-id", StandInStore.keyId]
        let adding = ["vault", "add", "sync", "--r2", "--endpoint", remote.endpoint] + set
        try box.run(adding, input: Array(StandInStore.secret.utf8)).succeed()
        try box.shell("cp secrets.vault other.vault").succeed()
        for file in ["secrets.vault", "other.vault"] {
            try box.vault("--vault", file, "remote", "set", "s3://media/team.vault", "--credentials", "sync").succeed()
        }
    }

    private func store(syncingBelow limit: Int?) throws -> SecretStore {
        try box.store {
            $0.syncAfterWritesBelow = limit
            $0.onWarning = { [warnings] in warnings.add($0) }
        }
    }

    private func remoteIsCurrent() throws -> Bool {
        try Array(remote.state.objects.values) == [box.read("secrets.vault")]
    }

    @Test func oneCallPullsAndPushes() throws {
        let store = try store(syncingBelow: nil)
        try store.set("ours", for: text)
        #expect(remote.state.objects.isEmpty)
        try box.shell("export VAULT_FILE=other.vault; echo theirs | vault set other; vault sync").succeed()
        try store.sync()
        #expect(try store.get(SecretKey("other")) == "theirs")
        #expect(try remoteIsCurrent())
    }

    @Test func syncsAfterASharedWriteWhileTheFileIsSmall() throws {
        let store = try store(syncingBelow: 100_000)
        try store.set("small", for: text)
        #expect(try remoteIsCurrent() && warnings.take().isEmpty)
        remote.takeRequests()
        try store.set("small", for: text)
        try store.set("local", for: SecretKey("device", policy: .thisDeviceOnly))
        try store.set(String(repeating: "x", count: 100_000), for: text)
        #expect(remote.takeRequests().isEmpty)
        #expect(warnings.take() == ["stored, but not synced: the file is no longer under 100000 bytes"])
    }

    @Test func aRevokedSetGivesWayToTheVariables() throws {
        remote.change { $0.keys = ["successor": "made-up-secret"] }
        box.variables.merge([
            "AWS_ACCESS_KEY_ID": "successor", "AWS_SECRET_ACCESS_KEY": "made-up-secret", "AWS_REGION": "auto",
            "AWS_ENDPOINT_URL": remote.endpoint,
        ]) { $1 }
        try store(syncingBelow: nil).sync()
        #expect(try remoteIsCurrent())
        #expect(warnings.take() == ["using the AWS_* variables: the store no longer accepts 'sync'"])
    }

    @Test func aFailedSyncKeepsTheWrite() throws {
        remote.change { $0.keys = [:] }
        let store = try store(syncingBelow: .max)
        try store.set("kept", for: text)
        #expect(try warnings.take().count == 1 && box.get("text") == "kept")
        #expect(failure { try store.sync() }?.kind == "syncFailed")
    }
}
