import TestSupport
import Testing

@Suite struct SyncMemberTests {
    let store: StandInStore
    let owner: Sandbox

    init() throws {
        (store, owner) = try (StandInStore(), Sandbox.withVault())
        try owner.useRemote(at: store.endpoint)
        try owner.sync()
    }

    func join(_ name: String, as role: String) throws -> Sandbox {
        let key = try owner.addSyncMember(name, role: role)
        try owner.sync()
        return try Sandbox.cloned(from: store.endpoint, key: key)
    }

    @Test func aReaderPullsAndNeverUploads() throws {
        let reader = try join("ci", as: "reader")
        let old = store.vaultBytes
        try owner.put("a", "1")
        try owner.sync()
        store.takeRequests()
        try reader.sync()
        #expect(try reader.get("a") == "1")
        store.replaceVault(with: old)
        #expect(try reader.sync().errors.contains("a reader cannot upload"))
        #expect(store.takeRequests().allSatisfy { $0.method == "GET" })
    }

    @Test func aWriterWhoWasMadeAReaderPullsAndKeepsTheirEditAside() throws {
        let laptop = try join("laptop", as: "writer")
        try laptop.put("unsynced", "1")
        try owner.shell("vault member role laptop reader; echo 2 | vault set news; vault sync").succeed()
        #expect(try laptop.sync().errors.contains("kept aside"))
        #expect(try laptop.get("news") == "2" && laptop.sync().errors == "Up to date.\n")
        let aside = try laptop.shell("find \(laptop.root) -name '*.unsynced-*'").text.trimmed
        try owner.vault("merge", aside, "--yes").succeed()
        #expect(try owner.get("unsynced") == "1")
    }

    @Test func anAdditionMergesWithEditsMadeMeanwhile() throws {
        let laptop = try join("laptop", as: "writer")
        try laptop.put("a", "1")
        try laptop.sync()
        #expect(try join("ci", as: "reader").get("a") == "1")
    }

    @Test func aRemovalReachesTheStoreAndIsNotUndone() throws {
        let laptop = try join("laptop", as: "writer")
        let before = try #require(store.vaultBytes)
        try owner.vault("member", "rm", "laptop").succeed()
        try owner.sync()
        #expect(try laptop.vault("sync").status == 4)

        store.replaceVault(with: nil)
        try owner.write("secrets.vault", before)
        try owner.sync()
        #expect(try laptop.vault("sync").status == 4)
    }

    @Test func aRemovedWritersUploadNeedsConsent() throws {
        let laptop = try join("laptop", as: "writer")
        try owner.vault("member", "rm", "laptop").succeed()
        let before = try owner.read("secrets.vault")
        try laptop.put("late", "1")
        try laptop.sync()
        let refused = try owner.vault("sync")
        #expect(refused.status == 7)
        #expect(refused.errors.contains("  late\n"))
        #expect(try owner.vaultIs(before))
        try owner.vault("sync", "--yes").succeed()
        #expect(try owner.get("late") == "1")
        #expect(try laptop.vault("sync").status == 4)
    }

    @Test func aForkIsClosedAndTold() throws {
        let other = try join("other", as: "owner")
        _ = try [owner.addSyncMember("one", role: "reader"), other.addSyncMember("two", role: "reader")]
        try other.sync()
        #expect(try owner.sync().errors.contains("losing side of a fork"))
        try other.sync()
        #expect(try other.vaultIs(owner.read("secrets.vault")))
    }

    @Test func aNewPassphraseTravels() throws {
        store.replaceVault(with: nil)
        let first = try Sandbox()
        (first.variables["VAULT_KEY"], first.variables["VAULT_PASSPHRASE"]) = (nil, "old")
        try first.vault("init", ".", "--kdf", "interactive").succeed()
        try first.useRemote(at: store.endpoint)
        try first.sync()
        let second = try Sandbox.cloned(from: store.endpoint, key: nil)
        second.variables["VAULT_PASSPHRASE"] = "old"
        try second.put("b", "2")

        try first.vault("passwd", with: ["VAULT_NEW_PASSPHRASE": "new"]).succeed()
        first.variables["VAULT_PASSPHRASE"] = "new"
        try first.sync()
        #expect(try second.vault("sync").status == 4)
        try second.vault("sync", "--yes", with: ["VAULT_NEW_PASSPHRASE": "new"]).succeed()
        #expect(try second.vault("get", "b").status == 4)
        try first.sync()
        #expect(try first.get("b") == "2")
    }
}
