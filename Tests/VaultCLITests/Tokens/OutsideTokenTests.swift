import TestSupport
import Testing

/// Tokens that the vault names, but does not hold or cannot see.
@Suite struct OutsideTokenTests {
    let account: Account
    var cloud: StandInCloudflare { account.cloud }
    var box: Sandbox { account.box }

    init() throws { account = try Account() }

    @Test func anIDAloneEarnsNoSuccessor() throws {
        let outside = cloud.addToken()
        let id = outside.id ?? ""
        let guess = String(repeating: "0", count: 64)
        try box.addSet("r2/guess", at: cloud.store.endpoint, keyId: id, secret: guess, []).succeed()
        let refused = try box.vault("r2", "rotate", "r2/guess")
        #expect(refused.status == 9 && refused.errors.contains("does not confirm"))

        // Nor does a store of the writer's own choice get a say.
        let lenient = try LoopbackServer { _ in .init(200, body: Array("<ListBucketResult></ListBucketResult>".utf8)) }
        try box.vault("set", "r2/guess", "--endpoint", lenient.endpoint.replacing("127.0.0.1", with: "localhost"))
            .succeed()
        #expect(try account.works("r2/guess") && box.vault("r2", "rotate", "r2/guess").status == 9)
        #expect(cloud.tokenIDs == [id])
    }

    @Test(arguments: ["a guessed secret", "no secret", "a key that never was current"])
    func anIDAloneGetsNoTokenDeleted(claim: String) throws {
        let own = try account.addSet()
        let id = cloud.addToken().id ?? ""
        let guess = String(repeating: "0", count: 64)
        if claim == "a guessed secret" {
            try box.vault("set", "r2/media", "--access-key-id", id, "-", input: guess).succeed()
            try box.vault("set", "r2/media", "--access-key-id", own.id ?? "", "-", input: own.secret).succeed()
        }
        let record = "\(try box.get("r2/media:accountId")) \(claim.hasSuffix("current") ? "-" : "0")"
        try box.vault("set", "r2/media", "--field", "r2-rotation.replaced.\(id)=\(record)").succeed()
        let refused = try box.vault("r2", "revoke", "r2/")
        #expect(refused.status == (claim == "no secret" ? 2 : 9) && refused.errors.contains(id))
        #expect(cloud.tokenIDs.contains(id))
        try box.vault("set", "r2/media", "--unset", "r2-rotation.replaced.\(id)").succeed()
        #expect(try !account.hasLooseEnds())
    }

    @Test func aTokenWhoseSecretWasForgottenGoesWithConsent() throws {
        try account.addSet()
        try account.rotate()
        try box.vault("forget", "r2/media", "--yes").succeed()
        #expect(try box.vault("r2", "revoke", "r2/").status == 2 && cloud.tokenIDs.count == 2)
        try box.vault("r2", "revoke", "r2/", "--yes").succeed()
        #expect(try cloud.tokenIDs == [account.keyID()])
    }

    @Test func aHiddenTokenStaysOnRecordUntilTheStoreRefusesIt() throws {
        let old = try account.addSet()
        try account.rotate()
        cloud.change { $0.tokens.removeAll { $0.id == old.id } }
        let refused = try box.vault("r2", "revoke", "r2/")
        #expect(try refused.status == 9 && refused.errors.contains("may still be valid") && account.hasLooseEnds())
        cloud.store.change { $0.keys[old.id ?? ""] = nil }
        try account.revoke()
        #expect(try !account.hasLooseEnds())
    }

    @Test func removingOrOverwritingASetDoesNotForgetItsOldToken() throws {
        try account.addSet()
        try box.vault("export", "r2/", "-o", "before.json").succeed()
        try account.rotate()
        try box.vault("import", "before.json", "--overwrite").succeed()
        try box.vault("rm", "r2/media").succeed()
        #expect(try account.hasLooseEnds())
    }

    @Test func error1001NamesBothCauses() throws {
        try account.addSet()
        cloud.change {
            $0.intercept = { request, serve in
                request.method == "POST" ? StandInCloudflare.failure(400, code: 1001) : serve()
            }
        }
        let errors = try box.vault("r2", "rotate", "r2/").errors
        #expect(errors.contains("Account API Tokens Write") && errors.contains("a permission that it lacks itself"))
    }
}
