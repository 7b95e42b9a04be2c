import TestSupport
import Testing

@Suite struct RevokeTests {
    let account: Account
    let old: StandInCloudflare.Token
    var cloud: StandInCloudflare { account.cloud }
    var box: Sandbox { account.box }

    init() throws {
        account = try Account()
        old = try account.addSet()
    }

    private func revokeStatus(_ more: String...) throws -> Int32 {
        try box.run(["vault", "r2", "revoke", "r2/"] + more).status
    }

    @Test func withoutARotationNothingIsAskedOrDeleted() throws {
        #expect(try account.revoke().errors == "No replaced token is left.\n" && cloud.state.requests.isEmpty)
    }

    @Test(arguments: ["id", "secret", "value", "set"]) func aTokenThatAnotherEntryHoldsIsKept(form: String) throws {
        try account.rotate()
        let copies = ["id": "s3://\(old.id ?? ""):x@host", "secret": old.secret + "\n", "value": old.value]
        if let copy = copies[form] ?? nil {
            try box.put("copy", copy)
        } else {
            try account.addSet("copy", of: old, ["--local"])
        }
        let refused = try box.vault("r2", "revoke", "r2/", "--yes")
        #expect(refused.status == 6 && refused.errors.contains("'copy' still holds it") && cloud.tokenIDs.count == 2)
        try box.run(["vault", "rm", "copy"] + (form == "set" ? ["--local"] : [])).succeed()
        try account.revoke()
        #expect(try cloud.tokenIDs == [account.keyID()])
    }

    @Test func aKeyThatWasPutBackOrWhoseSuccessorFailsIsKept() throws {
        try account.rotate()
        let new = try account.keyID()
        cloud.store.change { $0.keys[new] = nil }
        #expect(try revokeStatus("--yes") == 9)
        try box.vault("set", "r2/media", "--access-key-id", old.id ?? "", "-", input: old.secret).succeed()
        #expect(try revokeStatus("--yes") == 6 && account.works())
    }

    @Test func aShutSetOrAWrongAddressForgetsNothing() throws {
        try account.rotate()
        let elsewhere = ["CLOUDFLARE_API_BASE_URL": String(cloud.address.dropLast(3))]
        #expect(try box.vault("r2", "revoke", "r2/", with: elsewhere).status == 9 && account.hasLooseEnds())
        box.variables["VAULT_PROTECT_PASSPHRASE"] = "own"
        try account.addSet("guarded", of: old, ["--protect", "--kdf", "interactive"])
        #expect(try revokeStatus() == 6)
        box.variables["VAULT_PROTECT_PASSPHRASE"] = nil
        #expect(try revokeStatus() == 2 && cloud.tokenIDs.count == 2)
    }

    @Test func aReaderChangesNothingAtCloudflare() throws {
        try account.rotate()
        box.variables["VAULT_KEY"] = try box.addSyncMember("ci", role: "reader")
        #expect(try revokeStatus("--yes") == 7 && box.vault("r2", "rotate", "r2/").status == 7)
        #expect(try box.run(account.creation("r2/new")).status == 7 && cloud.tokenIDs.count == 2)
    }

    @Test func theNewKeyMustBePushed() throws {
        try box.shell("git init -q -b main; git init -q --bare ../origin; git add .; git commit -qm start").succeed()
        try account.rotate()
        #expect(try revokeStatus() == 2)
        try box.shell("git remote add origin ../origin; git push -qu origin main; git commit -qam rotate").succeed()
        #expect(try revokeStatus() == 2 && cloud.tokenIDs.count == 2)
        try box.shell("git push -q").succeed()
        #expect(try revokeStatus() == 0 && cloud.tokenIDs.count == 1)
        try account.rotate()
        #expect(try revokeStatus("--yes") == 0 && cloud.tokenIDs == [account.keyID()])
    }

    @Test func theSetThatSyncUsesStrandsNobody() throws {
        let variables = { (token: StandInCloudflare.Token) -> [String: String?] in
            Sandbox.awsVariables(cloud.store.endpoint).merging([
                "AWS_ACCESS_KEY_ID": token.id, "AWS_SECRET_ACCESS_KEY": token.secret,
            ]) { $1 }
        }
        try box.vault("remote", "set", Sandbox.remoteURL, "--credentials", "r2/media").succeed()
        try box.sync()
        let others = try [Sandbox(), Sandbox()]
        for other in others {
            other.variables["VAULT_KEY"] = box.variables["VAULT_KEY"]
            try other.vault("clone", Sandbox.remoteURL, ".", "--credentials", "r2/media", with: variables(old))
                .succeed()
        }
        #expect(try account.rotate().errors.contains("every machine"))
        #expect(try revokeStatus() == 2)
        for machine in [box, others[0]] { try machine.sync() }
        try account.revoke()
        for machine in [box, others[0]] { try machine.sync() }
        let late = try others[1].vault("sync")
        #expect(late.status == 9 && late.errors.contains("rotated and revoked elsewhere"))
        try others[1].vault("sync", with: variables(cloud.state.tokens[0])).succeed()
        #expect(try others[1].sync().errors == "Up to date.\n")
    }

    @Test func theTokenOfAConflictsLosingSideIsDeleted() throws {
        try box.shell("cp secrets.vault other.vault; vault --vault other.vault r2 rotate r2/media").succeed()
        try account.rotate()
        #expect(try box.vault("merge", "other.vault").status == 6)
        #expect(try revokeStatus("--yes") == 6 && cloud.tokenIDs.count == 3)
        try box.vault("resolve", "r2/media", "--ours").succeed()
        try account.revoke()
        #expect(try cloud.tokenIDs == [account.keyID()] && account.works())
    }
}
