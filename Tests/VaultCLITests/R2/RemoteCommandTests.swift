import TestSupport
import Testing
import VaultSystem
import VaultText

/// `remote` and `clone`.
@Suite struct RemoteCommandTests {
    let store: StandInStore
    let box: Sandbox
    let aws: [String: String?]

    init() throws {
        (store, box) = try (StandInStore(), Sandbox.withVault())
        aws = Sandbox.awsVariables(store.endpoint)
        try box.useRemote(at: store.endpoint)
    }

    @Test func theRemoteIsLocalToOneVaultAtOnePath() throws {
        let before = try box.read("secrets.vault")
        let shown = try box.vault("remote", "show", "--json").json([String: String].self)
        #expect(shown == ["url": Sandbox.remoteURL, "credentials": "r2/media"])
        try box.write("copy.vault", before)
        #expect(try box.vault("remote", "show", "--vault", "copy.vault").status == 1)
        try box.vault("remote", "rm").succeed()
        #expect(try box.vault("sync").status == 1)
        try box.vault("remote", "set", Sandbox.remoteURL).succeed()
        #expect(try box.vaultIs(before))
        try box.shell("rm secrets.vault; vault init .").succeed()
        #expect(try box.vault("sync", with: aws).status == 1)
        #expect(store.takeRequests().isEmpty)
    }

    @Test func aBadRemoteIsNotSet() throws {
        try box.put("plain", "x")
        #expect(try box.vault("remote", "set", "s3://media").status == 2)
        #expect(try box.vault("remote", "set", "s3://media/k", "--credentials", "missing").status == 3)
        #expect(try box.vault("remote", "set", "s3://media/k", "--credentials", "plain").status == 8)
        #expect(try box.vault("remote", "show").text.contains(Sandbox.remoteURL))
    }

    @Test func theVariablesStandInForASetThatIsGone() throws {
        try box.vault("rm", "r2/media").succeed()
        #expect(try box.vault("sync").status == 3)
        #expect(try box.vault("sync", with: aws).succeed().errors.contains("using the AWS_* variables"))
        #expect(try box.vaultIs(store.vaultBytes))
    }

    @Test func aRefusalNamesTheAddressAndTheCredentials() throws {
        try box.vault("set", "r2/media", input: "wrong").succeed()
        let outcome = try box.vault("sync")
        #expect(outcome.status == 9)
        #expect(outcome.errors.contains(Sandbox.remoteURL + " with 'r2/media': wrong secret"))
    }

    @Test func aCloneSaysWhyItCannotUseTheNamedSet() throws {
        let outcome = try box.vault("clone", Sandbox.remoteURL, "new.vault", "--credentials", "r2/media")
        #expect(outcome.status == 9)
        #expect(outcome.errors.contains("still inside the vault"))
    }

    @Test func aRemovedMemberHearsTheLikelyCause() throws {
        let key = try box.addSyncMember("laptop", role: "writer")
        try box.sync()
        let other = try Sandbox.cloned(from: store.endpoint, key: key)
        try box.shell("vault member rm laptop; vault sync").succeed()
        let outcome = try other.vault("sync")
        #expect(outcome.status == 4)
        #expect(outcome.errors.contains("you were removed"))
    }

    @Test func aCloneGrantsNoTrust() throws {
        let other = try Sandbox()
        try box.vault("member", "add", "laptop", other.vault("pubkey").succeed().lines[0]).succeed()
        try box.sync()
        try other.vault("clone", Sandbox.remoteURL, ".", "--credentials", "r2/media", with: aws).succeed()
        #expect(FileStatus(path: other.vaultPath)?.permissions == 0o600)
        #expect(try [other.vault("ls").status, other.vault("sync").status] == [7, 7])
        struct Info: Decodable { let id: String }
        try other.vault("trust", box.vault("info", "--json").json(Info.self).id).succeed()
        try other.sync()
    }

    @Test func aCloneRemembersWhichVaultIsAtItsPath() throws {
        try box.sync()
        let other = try Sandbox.cloned(from: store.endpoint, key: box.variables["VAULT_KEY"])
        try other.shell("vault init second.vault; mv second.vault secrets.vault").succeed()
        #expect(try other.vault("ls").status == 7)
    }

    @Test func aFailedCloneLeavesNoFile() throws {
        func clone(_ path: String = "new.vault", _ more: [String: String?] = [:]) throws -> Int32 {
            try box.vault("clone", Sandbox.remoteURL, path, with: aws.merging(more) { $1 }).status
        }
        #expect(try clone() == 9)
        try box.sync()
        #expect(try clone("secrets.vault") == 6)
        #expect(try clone("new.vault", ["AWS_SECRET_ACCESS_KEY": "wrong"]) == 9)
        #expect(try clone("new.vault", ["AWS_ACCESS_KEY_ID": nil]) == 9)
        #expect(try clone("new.vault", ["VAULT_ID": String(repeating: "0", count: 64)]) == 7)
        var damaged = try #require(store.vaultBytes)
        damaged[damaged.count - 1] ^= 1
        for bytes in [damaged, Bytes("{}".utf8)] {
            store.replaceVault(with: bytes)
            #expect(try clone() == 5)
        }
        #expect(try box.list() == ["secrets.vault"])
    }
}
