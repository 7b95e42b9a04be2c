import Foundation
import TestSupport
import Testing

@Suite struct CheckCommandTests {
    struct Row: Decodable {
        let name: String
        let status: String
    }

    let box: Sandbox
    let store: StandInStore
    let newId = String(repeating: "2d", count: 16)
    let newSecret = String(repeating: "6e", count: 32)

    init() throws {
        (box, store) = try (Sandbox.withVault(), StandInStore())
        try box.addSet(at: store.endpoint).succeed()
    }

    @Test func selectorsPickSetsAndSkipSecrets() throws {
        try box.addSet("top", at: store.endpoint).succeed()
        try box.put("r2/note", "plain")
        #expect(try box.vault("r2", "check").succeed().lines == ["r2/media: ok", "top: ok"])
        #expect(try box.vault("r2", "check", "r2/", "r2/media").succeed().lines == ["r2/media: ok"])
        #expect(try box.vault("r2", "check", "/", "--json").json([Row].self).map(\.name) == ["top"])
        let statuses = try ["missing", "empty/", "r2/note"].map { try box.vault("r2", "check", $0).status }
        #expect(statuses == [3, 3, 8])
    }

    @Test func eachFailureHasItsOwnDiagnosis() throws {
        try box.addSet("a", at: store.endpoint, secret: newSecret).succeed()
        try box.addSet("b", at: store.endpoint, keyId: newId).succeed()
        try box.addSet("c", at: store.endpoint, bucket: "other").succeed()
        try box.addSet("d", at: store.endpoint, bucket: "").succeed()
        try box.addSet("e", at: store.endpoint, bucket: "a/b").succeed()
        try LoopbackServer.withClosedPort { port in
            try box.addSet("f", at: "http://127.0.0.1:\(port)").succeed()
            let json = try box.vault("r2", "check", "--json")
            let rows = try JSONDecoder().decode([Row].self, from: Data(json.errors.utf8))
            let expected = [
                "wrong-secret", "unknown-key", "no-such-bucket", "no-permission", "unusable", "unreachable", "ok",
            ]
            #expect(rows.map(\.status) == expected)
            let text = try box.vault("r2", "check")
            #expect([text.status, json.status] == [9, 9])
            #expect(text.output.isEmpty && json.output.isEmpty)
            for words in ["'a': wrong secret", "jurisdiction", "`vault set d --bucket", "r2/media: ok"] {
                #expect(text.errors.contains(words))
            }
            #expect(!text.errors.contains(newSecret))
        }
    }

    @Test func throttlingIsRetriedAndAWrongClockIsNamed() throws {
        store.change { $0.nextReplies = [.error(429, "TooManyRequests")] }
        try box.vault("r2", "check").succeed()
        let reply = StandInStore.Reply.error(
            403, "RequestTimeTooSkewed", headers: ["Date": "Fri, 24 May 2013 00:00:00 GMT"])
        store.change { $0.nextReplies = [reply] }
        #expect(try box.vault("r2", "check").errors.contains("s ahead of the store"))
    }

    @Test func rotationTriesTheNewKeyFirstAndKeepsTheOld() throws {
        let before = try box.read("secrets.vault")
        let rotate = { try box.vault("set", "r2/media", "--access-key-id", newId, "--check", "-", input: newSecret) }
        #expect(try rotate().status == 9)
        #expect(try box.addSet("other", at: store.endpoint, secret: newSecret, ["--check"]).status == 9)
        #expect(try box.vaultIs(before))
        store.change { $0.keys[newId] = newSecret }
        try rotate().succeed()
        #expect(try box.get("r2/media:secretAccessKey") == newSecret)
        #expect(try box.vault("get", "r2/media", "secretAccessKey", "--version", "1").text == StandInStore.secret)
        #expect(try box.vault("add", "plain", "--check", input: "x").status == 2)
    }

    @Test func aSetThatChangesDuringItsCheckIsNotStored() throws {
        store.change { [box, newId, newSecret] state in
            state.keys[newId] = newSecret
            state.intercept = { _, _ in
                _ = try? box.vault("set", "r2/media", "--bucket", "other")
                return nil
            }
        }
        #expect(
            try box.vault("set", "r2/media", "--access-key-id", newId, "--check", "-", input: newSecret).status == 1)
        #expect(try box.get("r2/media:accessKeyId") == StandInStore.keyId)
    }

    @Test func aProtectedSetIsCheckedInTheClear() throws {
        box.variables["VAULT_PROTECT_PASSPHRASE"] = "own"
        try box.vault("set", "r2/media", "--protect", "--kdf", "interactive", "--check").succeed()
        try box.vault("set", "r2/media", "--note", "tried", "--check").succeed()
        #expect(store.takeRequests().count == 2)
    }
}
