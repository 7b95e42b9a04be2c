import TestSupport
import Testing
import VaultSystem
import VaultText

@Suite struct RotateTests {
    let account: Account
    var cloud: StandInCloudflare { account.cloud }
    var box: Sandbox { account.box }

    init() throws { account = try Account() }

    @Test(arguments: ["request.ip", "request_ip"]) func theNewTokenMayDoTheSameForAsLong(spelling: String) throws {
        let old = cloud.addToken(named: String(repeating: "é", count: 120)) {
            $0.condition = [spelling: ["in": ["127.0.0.0/8"]]]
            $0.issued = "2020-01-01T00:00:00.123Z"
            $0.expires = "2020-01-31T00:00:00Z"
        }
        try account.addSet(of: old)
        try account.rotate()
        let new = try #require(cloud.state.tokens.last)
        #expect(try cloud.tokenIDs == [old.id, account.keyID()] && account.works() && account.hasLooseEnds())
        #expect(new.condition == old.condition && new.policies.map(\.resources) == old.policies.map(\.resources))
        #expect(new.policies.map(\.groups) == old.policies.map(\.groups))
        let end = try #require(new.expires.flatMap { Timestamp(iso: $0) })
        #expect(abs(end.seconds - Timestamp.now().seconds - 30 * 86400) < 600)
        try box.vault("r2", "rotate", "r2/media", "--expires", "never").succeed()
        #expect(cloud.state.tokens[2].expires == nil && cloud.state.tokens[2].name.count { $0 == "(" } == 1)
        try account.revoke()
        #expect(try cloud.tokenIDs == [account.keyID()] && account.works() && !account.hasLooseEnds())
    }

    @Test func aClientThatReadsInALoopSeesNoFailure() throws {
        try account.addSet()
        cloud.change { $0.delayMilliseconds = 1500 }
        let loop = "while :; do [ -e stop ] && last=1; vault r2 check r2/media; [ -z \"$last\" ] || break; done"
        let client = try box.start(["sh", "-ec", loop])
        defer { try? box.write("stop", "") }
        #expect(try account.rotate().errors.contains("Waiting for 1 new key"))
        try box.write("stop", "")
        #expect(try client.finish().succeed().lines.count > 1)
    }

    @Test func entriesThatShareATokenChangeTogether() throws {
        box.variables["VAULT_PROTECT_PASSPHRASE"] = "own"
        let old = try account.addSet()
        try account.addSet("app/wrangler", of: old, ["--field", "apiToken=" + #require(old.value)])
        try account.addSet("app/unrelated", of: old, ["--field", "apiToken=another"])
        try account.addSet("mine", of: old, ["--local"])
        try account.addSet("guarded", of: old, ["--protect", "--kdf", "interactive"])
        let names = ["app/unrelated", "app/wrangler", "guarded", "mine", "r2/media"]
        #expect(
            try box.vault("r2", "rotate", "r2/media", "--dry-run").succeed().lines == [names.joined(separator: " ")])
        #expect(cloud.state.requests.isEmpty)
        try account.rotate()
        try account.revoke()
        #expect(try Set(names.map(account.keyID)) == Set(cloud.tokenIDs) && cloud.tokenIDs.count == 1)
        #expect(try box.get("app/wrangler:apiToken") == cloud.state.tokens[0].value)
        #expect(try box.get("app/unrelated:apiToken") == "another" && !account.hasLooseEnds())
        #expect(try box.vault("get", "guarded:accessKeyId", with: ["VAULT_PROTECT_PASSPHRASE": nil]).status == 4)
    }

    @Test func oneFailureDoesNotStopTheRestAndAllWaitTogether() throws {
        let good = try (1...4).map { try account.addSet("r2/good-\($0)") }
        let stuck = [
            cloud.addToken { $0.status = "disabled" },
            cloud.addToken { $0.policies[0].groups.append(StandInCloudflare.tokensGroup) },
        ]
        for (index, token) in stuck.enumerated() { try account.addSet("r2/bad-\(index)", of: token) }
        try box.addSet("r2/gone", at: cloud.store.endpoint).succeed()
        try box.put("r2/plain", "value")
        // The old keys are tried first, and then the new ones.
        let listing = LoopbackServer.Reply(200, body: Array("<ListBucketResult></ListBucketResult>".utf8))
        cloud.store.change {
            $0.nextReplies =
                Array(repeating: listing, count: 4) + Array(repeating: .error(401, "Unauthorized"), count: 4)
        }
        let outcome = try box.vault("r2", "rotate", "r2/")
        #expect(outcome.status == 9 && outcome.errors.contains("Waiting for 4 new keys"))
        for words in [
            "'r2/bad-0': the set's token is disabled", "'r2/bad-1': the token has no", "'r2/gone': the managing",
        ] {
            #expect(outcome.errors.contains(words))
        }
        #expect(try Set((1...4).map { try account.keyID("r2/good-\($0)") }).isDisjoint(with: good.compactMap(\.id)))
        #expect(try cloud.tokenIDs.count == 10 && box.vault("r2", "rotate", "r2/plain").status == 8)
        #expect(try box.vault("r2", "rotate").status == 2 && box.vault("r2", "rotate", "r2/", "--exposed").status == 2)
    }

    @Test func throttlingIsWaitedOutAndALostAnswerIsLookedFor() throws {
        for _ in 0..<60 { cloud.addToken() }
        try account.addSet()
        let cloud = cloud
        cloud.change {
            $0.intercept = { [unowned cloud] request, serve in
                guard request.method == "POST" else { return serve() }
                switch cloud.state.requests.count(where: { $0.method == "POST" }) {
                case 1: return StandInCloudflare.failure(429, code: 971, headers: ["Retry-After": "1"])
                case 2:
                    _ = serve()
                    return .hangUp
                default: return serve()
                }
            }
        }
        try account.rotate()
        #expect(cloud.state.requests.map(\.method) == ["GET", "POST", "POST", "GET", "GET", "GET", "DELETE", "POST"])
        #expect(try cloud.tokenIDs.count == 62 && cloud.tokenIDs.last == account.keyID())
    }

    @Test func aKeyBehindAnIPFilterCanBeRotated() throws {
        try account.addSet(
            of: cloud.addToken { $0.policies[0].resources = ["com.cloudflare.edge.r2.bucket.a_default_other": "*"] })
        try account.rotate()
        try account.revoke()
        #expect(try cloud.tokenIDs == [account.keyID()])
    }

    @Test func offboardingTakesFourCommands() throws {
        try box.vault("mv", "CLOUDFLARE_API_TOKEN", "admin").succeed()
        try box.run(account.creation() + ["--using", "admin"]).succeed()
        _ = try box.addSyncMember("leaver", role: "writer")
        let removal = try box.vault("member", "rm", "leaver").succeed().errors
        #expect(
            removal.contains("`vault r2 rotate --exposed`")
                && removal.contains("could read 'admin'. If that is the managing"))
        let exposed = try account.keyID()
        let fresh = try account.addSet("r2/fresh")
        try box.vault("r2", "rotate", "--exposed", "--using", "admin").succeed()
        #expect(try box.vault("r2", "rotate", "--exposed").succeed().errors.contains("No R2 set is exposed"))
        try box.vault("r2", "revoke", "r2/", "--using", "admin").succeed()
        #expect(try cloud.tokenIDs == [fresh.id, account.keyID()] && account.keyID() != exposed)
    }

    @Test func aWaitingKeyThatARemovedMemberSawIsNotUsed() throws {
        try account.addSet()
        _ = try box.addSyncMember("leaver", role: "reader")
        cloud.store.change { $0.nextReplies = [.error(400, "Odd")] }
        #expect(try box.vault("r2", "rotate", "r2/media").status == 9)
        let seen = cloud.tokenIDs
        try box.vault("member", "rm", "leaver").succeed()
        try box.vault("r2", "rotate", "--exposed").succeed()
        try account.revoke()
        #expect(try cloud.tokenIDs == [account.keyID()] && !seen.contains(account.keyID()))
    }

    @Test func theRecordIsNoSecretOfTheSet() throws {
        let old = try account.addSet()
        try account.addSet("r2/twin", of: old)
        cloud.store.change { $0.nextReplies = [.error(400, "Odd")] }
        let before = try box.vault("env", "r2/media").succeed().text
        #expect(try box.vault("r2", "rotate", "r2/media").status == 9)
        #expect(try box.vault("env", "r2/media").text == before)
        #expect(try !box.vault("export", "--format", "r2-json").text.contains("rotation"))
        #expect(try !box.vault("audit", "--only", "reused", "--json").text.contains("rotation"))
        try account.rotate()
        try box.write("notes.txt", box.get("r2/media:r2-rotation.manager"))
        #expect(try box.vault("scan", "notes.txt").status == 0 && cloud.tokenIDs.count == 2)
    }
}
