import TestSupport
import Testing

@Suite struct CreateTests {
    let account: Account
    var cloud: StandInCloudflare { account.cloud }
    var box: Sandbox { account.box }

    init() throws { account = try Account() }

    @Test func theKeyWorksOnReturnAndIsNeverShown() throws {
        let outcome = try box.run(
            account.creation() + ["--expires", "2099-01-02", "--jurisdiction", "eu", "--tag", "ci"]
        ).succeed()
        let token = try #require(cloud.state.tokens.first)
        #expect(try account.works() && account.keyID() == token.id && !account.hasLooseEnds())
        #expect(
            token.policies.map(\.resources) == [
                ["com.cloudflare.edge.r2.bucket.\(StandInStore.accountId)_eu_media": "*"]
            ])
        #expect(
            token.policies.flatMap(\.groups) == [StandInCloudflare.readGroup] && token.expires == "2099-01-02T00:00:00Z"
        )
        #expect(try box.vault("show", "r2/media").text.contains("2099-01-02"))
        #expect(outcome.output.isEmpty && !outcome.errors.contains(token.secret))
        #expect(try !box.vault("export").text.contains(#require(token.value)))
        #expect(cloud.store.takeRequests().allSatisfy { !"\($0.headers)".contains(StandInCloudflare.managingToken) })
        #expect(try box.run(account.creation()).status == 6 && cloud.tokenIDs.count == 1)
    }

    @Test func aUsersManagingTokenMakesAUsersToken() throws {
        cloud.change { $0.home = "/user/tokens" }
        try box.run(account.creation() + ["--scope", "object-read-write"]).succeed()
        try account.rotate()
        try account.revoke()
        #expect(try cloud.tokenIDs == [account.keyID()])
        #expect(cloud.state.tokens[0].policies[0].groups.contains(StandInCloudflare.writeGroup))
    }

    @Test func whatCannotWorkIsRefusedBeforeAnyTokenOrWrite() throws {
        let before = try box.read("secrets.vault")
        let token = "cfat_" + String(repeating: "x", count: 40)
        let cases: [(more: [String], variables: [String: String?], status: Int32)] = [
            (["--scope", "admin-read-write"], [:], 2), (["--expires", "2001-01-01"], [:], 8),
            (["--using", "absent"], [:], 3),
            (["--using", token], [:], 2), (["--tag", ""], [:], 8), ([], ["CLOUDFLARE_API_TOKEN": "wrong"], 9),
            ([], ["CLOUDFLARE_API_TOKEN": "two\nlines"], 8),
            ([], ["CLOUDFLARE_API_BASE_URL": cloud.store.endpoint], 9),
        ]
        for (more, variables, status) in cases {
            let outcome = try box.run(account.creation() + more, with: variables)
            #expect(outcome.status == status && !outcome.errors.contains(token), "\(more) \(variables)")
        }
        #expect(try box.run(account.creation(bucket: "a/b")).status == 8)
        #expect(try box.run(account.creation().dropLast(4) + ["--endpoint", cloud.store.endpoint]).status == 2)
        #expect(try box.vaultIs(before) && cloud.tokenIDs.isEmpty)
    }

    /// The proxy is on loopback, and would get the request if one were made.
    @Test func theManagingTokenNeverTravelsInTheClear() throws {
        let variables = ["CLOUDFLARE_API_BASE_URL": "http://api.invalid", "http_proxy": cloud.store.endpoint]
        #expect(try box.run(account.creation(), with: variables).status == 8)
        #expect(cloud.store.takeRequests().isEmpty)
    }

    @Test func aRefusedRequestLeavesNoEntry() throws {
        cloud.change { $0.intercept = { $0.method == "POST" ? StandInCloudflare.failure(400, code: 1001) : $1() } }
        let outcome = try box.run(account.creation())
        #expect(outcome.status == 9 && outcome.errors.contains("Account API Tokens Write"))
        #expect(try box.vault("has", "r2/media").status == 3)
    }

    @Test func aKeyForAMissingBucketWaitsAndGivesNoVariable() throws {
        #expect(try box.run(account.creation(bucket: "later")).status == 9)
        #expect(try account.hasLooseEnds())
        try box.put("r2/other", "value")
        #expect(try box.vault("env", "r2/").succeed().lines.count == 1)
        cloud.store.change { $0.buckets.insert("later") }
        try box.run(account.creation(bucket: "later")).succeed()
        #expect(try cloud.tokenIDs == [account.keyID()] && !account.hasLooseEnds())
    }

    @Test(arguments: [true, false]) func aKeyForAMistypedBucketIsNotForgotten(isGivenUp: Bool) throws {
        #expect(try box.run(account.creation(bucket: "meida")).status == 9)
        if isGivenUp {
            #expect(try account.revoke().errors.contains("--unfinished") && cloud.tokenIDs.count == 1)
            try box.vault("r2", "revoke", "r2/media", "--unfinished").succeed()
            #expect(try box.vault("has", "r2/media").status == 3 && cloud.tokenIDs.isEmpty)
        } else {
            #expect(try box.run(account.creation()).succeed().errors.contains("r2 revoke"))
            try account.revoke()
            #expect(try cloud.tokenIDs == [account.keyID()] && account.works())
        }
    }
}
