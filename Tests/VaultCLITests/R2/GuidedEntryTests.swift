import TestSupport
import Testing
import VaultCrypto

@Suite struct GuidedEntryTests {
    let box: Sandbox
    let account = StandInStore.accountId
    let keyId = StandInStore.keyId
    let secret = StandInStore.secret

    init() throws { box = try Sandbox.withVault() }

    func fields() throws -> [String: String] { try box.vault("get", "set", "--json").json([String: String].self) }

    @Test func aPastedURLGivesTheAccountJurisdictionAndBucket() throws {
        let terminal = try box.terminal(["vault", "add", "set", "--r2"])
        try terminal.answer("Account id", with: "")
        try terminal.answer("Account id", with: " https://\(account).eu.r2.cloudflarestorage.com/media ")
        try terminal.answer("Access key id: ", with: keyId)
        try terminal.answer("Secret access key: ", with: secret + " ")
        #expect(try terminal.finish() == 0)
        #expect(!terminal.screen.contains(secret))
        let expected = [
            "accountId": account, "jurisdiction": "eu", "bucketName": "media", "accessKeyId": keyId,
            "secretAccessKey": secret,
        ]
        #expect(try fields() == expected)
    }

    @Test func swappedKeysAreMendedBeforeTheCheck() throws {
        let store = try StandInStore()
        let terminal = try box.terminal(["vault", "add", "set", "--r2", "--endpoint", store.endpoint, "--check"])
        try terminal.answer("Account id", with: account)
        try terminal.answer("Bucket", with: "media")
        try terminal.answer("Access key id: ", with: secret)
        try terminal.answer("Secret access key: ", with: keyId)
        try terminal.answer("Swap them? [Y/n] ", with: "")
        #expect(try terminal.finish() == 0)
        #expect(try fields()["secretAccessKey"] == secret)
        #expect(store.takeRequests().count == 1)
    }

    @Test(arguments: [true, false])
    func anAPITokenIsHashedIfWanted(accepts: Bool) throws {
        let token = "cfat_" + String(repeating: "T", count: 48)
        let terminal = try box.terminal([
            "vault", "add", "set", "--r2", "--account-id", account, "--access-key-id", keyId,
        ])
        try terminal.answer("Secret access key: ", with: token)
        try terminal.answer("SHA-256", with: accepts ? "y" : "n")
        #expect(try terminal.finish() == 0)
        let expected = accepts ? Hex.encode(Hash.sha256(Array(token.utf8))) : token
        #expect(try fields()["secretAccessKey"] == expected)
        #expect(!terminal.screen.contains(token))
    }

    @Test func anS3SetAsksForItsEndpoint() throws {
        let terminal = try box.terminal(["vault", "add", "set", "--s3"])
        let answers = [
            ("Endpoint", "http://127.0.0.1:9"), ("Region", ""), ("Bucket", ""), ("key id: ", "id"), ("key: ", "s"),
        ]
        for (prompt, answer) in answers { try terminal.answer(prompt, with: answer) }
        #expect(try terminal.finish() == 0)
        #expect(try fields() == ["endpoint": "http://127.0.0.1:9", "accessKeyId": "id", "secretAccessKey": "s"])
    }

    @Test func nothingIsStoredWithoutAnswers() throws {
        let terminal = try box.terminal(["vault", "add", "set", "--r2"])
        try terminal.expect("Account id")
        terminal.press("\u{4}")
        #expect(try terminal.finish() == 1)
        #expect(try box.terminal(["vault", "add", "set", "--r2", "--no-input"]).finish() == 2)
        #expect(try box.vault("has", "set").status == 3)
    }

    @Test func theAccountOptionTakesAURLToo() throws {
        let url = "https://\(account).us.r2.cloudflarestorage.com/one"
        try box.vault(
            "add", "set", "--r2", "--account-id", url, "--access-key-id", keyId, "--bucket", "two", input: secret
        )
        .succeed()
        let stored = try fields()
        #expect([stored["accountId"], stored["jurisdiction"], stored["bucketName"]] == [account, "us", "two"])
    }
}
