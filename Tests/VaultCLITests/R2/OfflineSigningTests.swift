import TestSupport
import Testing
import VaultCore
import VaultText

/// `r2 presign` and `r2 temp`, neither of which sends anything.
@Suite struct OfflineSigningTests {
    let box: Sandbox
    let store: StandInStore

    init() throws {
        (box, store) = try (Sandbox.withVault(), StandInStore())
        try box.addSet(at: store.endpoint, ["--field", "apiToken=parent-token"]).succeed()
    }

    @Test func aPresignedURLEncodesItsKey() throws {
        let outcome = try box.vault("r2", "presign", "r2/media", "a b/+é", "--method", "put", "--ttl", "2m").succeed()
        #expect(outcome.text.hasPrefix(store.endpoint + "/media/a%20b/%2B%C3%A9?X-Amz-Algorithm="))
        #expect(outcome.text.contains("&X-Amz-Expires=120&"))
        #expect(outcome.errors.isEmpty)
        #expect(store.takeRequests().isEmpty)
    }

    @Test func aPresignedURLTakesAnS3Address() throws {
        let outcome = try box.vault("r2", "presign", "r2/media", "s3://other/a/b").succeed()
        #expect(outcome.text.hasPrefix(store.endpoint + "/other/a/b?"))
        #expect(try box.vault("r2", "presign", "r2/media", "s3://other/a", "--bucket", "third").status == 2)
    }

    @Test(arguments: ["/a", "./a", "a/../b"]) func aKeyThatLooksLikeAPathWarns(key: String) throws {
        #expect(try box.vault("r2", "presign", "r2/media", key).succeed().errors.contains("not a file's path"))
    }

    @Test func plainHTTPBeyondLoopbackWarns() throws {
        try box.vault("set", "r2/media", "--endpoint", "http://store.invalid").succeed()
        #expect(try box.vault("r2", "presign", "r2/media", "k").succeed().errors.contains("plain http"))
    }

    @Test func temporaryCredentialsHoldNoSecretOfTheParent() throws {
        let start = Timestamp.now()
        let outcome = try box.vault("r2", "temp", "r2/media", "--ttl", "15m", "--path", "a/")
        let made = try outcome.json([String: String].self)
        #expect(made.keys.sorted() == ["accessKeyId", "expiration", "secretAccessKey", "sessionToken"])
        #expect(made["accessKeyId"] == StandInStore.keyId)
        let issued = try #require(Timestamp(iso: made["expiration"] ?? "")).adding(seconds: -900)
        #expect((start...Timestamp.now()).contains(issued))
        #expect(!outcome.text.contains(StandInStore.secret) && !outcome.text.contains("parent-token"))
        #expect(store.takeRequests().isEmpty)
    }

    @Test func badRequestsPrintNothing() throws {
        try box.put("plain", "x")
        let cases: [([String], Int32)] = [
            (["presign", "r2/media", "k", "--ttl", "8d"], 8), (["presign", "r2/media", "k", "--method", "POST"], 2),
            (["presign", "r2/media", ""], 8), (["presign", "plain", "k"], 8), (["presign", "missing", "k"], 3),
            (["temp", "r2/media", "--ttl", "0s"], 8), (["temp", "r2/media", "--scope", "all"], 2),
            (["temp", "r2/media", "--path", ""], 2), (["temp", "plain"], 8),
        ]
        for (words, status) in cases {
            let outcome = try box.run(["vault", "r2"] + words)
            #expect(outcome.status == status, "\(words)")
            #expect(outcome.output.isEmpty)
        }
    }
}
