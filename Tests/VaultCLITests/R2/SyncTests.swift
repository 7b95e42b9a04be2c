import TestSupport
import Testing
import VaultSystem
import VaultText

/// Two machines with one key, which have synced once.
@Suite struct SyncTests {
    let store: StandInStore
    let first: Sandbox
    let second: Sandbox

    init() throws {
        (store, first) = try (StandInStore(), Sandbox.withVault())
        try first.useRemote(at: store.endpoint)
        try first.sync()
        second = try Sandbox.cloned(from: store.endpoint, key: first.variables["VAULT_KEY"])
        store.takeRequests()
    }

    @Test func editsMergeAndThenASyncIsOneConditionalGet() throws {
        try first.put("a", "first value")
        try second.put("b", "second value")
        for box in [first, second, first] { try box.sync() }
        #expect(try [first.get("b"), second.get("a")] == ["second value", "first value"])
        #expect(try first.vaultIs(store.vaultBytes) && second.vaultIs(store.vaultBytes))
        #expect(Array(store.state.objects.keys) == [Sandbox.remoteKey])
        store.takeRequests()
        for box in [first, second] { #expect(try box.sync().errors == "Up to date.\n") }
        let requests = store.takeRequests()
        #expect(requests.map(\.method) == ["GET", "GET"])
        #expect(requests.allSatisfy { $0.headers["if-none-match"] != nil })
    }

    @Test func theReportNamesWhatCame() throws {
        struct Report: Decodable, Equatable {
            let pulled: Bool
            let pushed: Bool
            let changed: [String]
        }
        try first.put("a", "1")
        try first.sync()
        #expect(
            try second.vault("sync", "--json").json(Report.self) == Report(pulled: true, pushed: false, changed: ["a"]))
    }

    @Test func aLostRaceIsMergedAndTriedAgain() throws {
        try first.put("a", "1")
        try second.put("b", "2")
        let rival = try second.read("secrets.vault")
        store.change {
            $0.intercept = { request, state in
                guard request.uploadsVault else { return nil }
                (state.objects[Sandbox.remoteKey], state.intercept) = (rival, nil)
                return .error(429, "TooManyRequests")
            }
        }
        try first.sync()
        #expect(store.takeRequests().count(where: \.uploadsVault) == 2)
        try second.sync()
        #expect(try [first.get("b"), second.get("a")] == ["2", "1"])
    }

    @Test func anUploadWhoseReplyIsLostIsRecognised() throws {
        try first.put("a", "1")
        store.change {
            $0.intercept = { request, state in
                guard request.uploadsVault else { return nil }
                (state.objects[Sandbox.remoteKey], state.intercept) = (request.body, nil)
                return .hangUp
            }
        }
        try first.sync()
        #expect(try first.vaultIs(store.vaultBytes))
    }

    @Test(arguments: [(412, "PreconditionFailed"), (403, "AccessDenied")])
    func aRefusedUploadKeepsTheMergeAndIsMadeUpLater(status: Int, code: String) throws {
        try first.put("a", "1")
        try first.sync()
        try second.put("b", "2")
        store.change { $0.intercept = { request, _ in request.uploadsVault ? .error(status, code) : nil } }
        #expect(try second.vault("sync").status == 9)
        #expect(try second.get("a") + second.get("b") == "12")
        store.change { $0.intercept = nil }
        try second.sync()
        #expect(try second.vaultIs(store.vaultBytes))
    }

    @Test func aConflictIsNeverUploaded() throws {
        try first.put("a", "1")
        try second.put("a", "2")
        try first.sync()
        for _ in 0..<2 { #expect(try second.vault("sync").status == 6) }
        #expect(try first.vaultIs(store.vaultBytes))
        try second.vault("resolve", "a", "--ours").succeed()
        for box in [second, first] { try box.sync() }
        #expect(try first.get("a") == "2")
    }

    @Test func anOldCopyOnEitherSideIsBroughtUpToDate() throws {
        let old = try first.read("secrets.vault")
        try first.put("a", "1")
        try first.sync()
        let new = try first.read("secrets.vault")
        for replacement in [old, nil] {
            store.replaceVault(with: replacement)
            try first.sync()
            #expect(try first.vaultIs(new) && first.vaultIs(store.vaultBytes))
        }
        try first.write("secrets.vault", old)
        try first.sync()
        #expect(try first.vaultIs(new) && first.vaultIs(store.vaultBytes))
    }

    @Test(arguments: ["if-match", "if-none-match"])
    func aStoreThatIgnoresAConditionGetsNoUpload(header: String) throws {
        try first.put("a", "1")
        try first.sync()
        store.change { $0.ignoredHeaders = [header] }
        try second.sync()
        try second.put("b", "2")
        let outcome = try second.vault("sync")
        #expect(outcome.status == 9)
        #expect(outcome.errors.contains("conditional writes"))
        #expect(try first.vaultIs(store.vaultBytes))
    }

    @Test func whatTheStoreSendsIsChecked() throws {
        let good = try first.read("secrets.vault")
        var damaged = good
        damaged[damaged.count - 1] ^= 1
        let stranger = try Sandbox()
        try stranger.vault("init", ".", with: ["VAULT_KEY": first.variables["VAULT_KEY"]]).succeed()
        let cases: [(Bytes, Int32)] = [
            (damaged, 5), (good.dropLast(), 5), ([], 5), (Bytes("[]".utf8), 5), (try stranger.read("secrets.vault"), 7),
        ]
        for (bytes, status) in cases {
            store.replaceVault(with: bytes)
            #expect(try first.vault("sync").status == status)
            #expect(try first.vaultIs(good))
        }
        #expect(store.takeRequests().allSatisfy { $0.method == "GET" })
    }

    @Test func aDamagedLocalFileIsNotUploaded() throws {
        try first.vault("remote", "set", Sandbox.remoteURL).succeed()
        var bytes = try first.read("secrets.vault")
        bytes[bytes.count - 1] ^= 1
        try first.write("secrets.vault", bytes)
        store.replaceVault(with: nil)
        #expect(try first.vault("sync", with: Sandbox.awsVariables(store.endpoint)).status == 5)
        #expect(store.state.objects.isEmpty)
    }
}
