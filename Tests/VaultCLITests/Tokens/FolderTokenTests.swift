import TestSupport
import Testing

/// Tokens in a vault whose member `ana` may write `dev/` and read `staging/`.
@Suite struct FolderTokenTests {
    let account: Account
    let ana: [String: String?]
    var cloud: StandInCloudflare { account.cloud }
    var box: Sandbox { account.box }

    init() throws {
        account = try Account()
        let grants = ["--only", "dev/=writer", "--only", "staging/=reader"]
        let key = try account.box.run(["vault", "member", "add", "ana", "--new-key"] + grants).succeed().lines[0]
        ana = ["VAULT_KEY": key, "CLOUDFLARE_API_TOKEN": StandInCloudflare.managingToken]
    }

    @Test func aMemberManagesOnlyTheSetsThatTheyMayWrite() throws {
        for name in ["staging/media", "prod/media"] {
            try account.addSet(name)
            #expect(try box.vault("r2", "rotate", name, with: ana).status == 7)
            #expect(try box.run(account.creation(name + "-new"), with: ana).status == 7)
        }
        #expect(try box.vault("r2", "revoke", "prod/", with: ana).status == 7)
        #expect(try box.run(account.creation("dev/media"), with: ["VAULT_KEY": ana["VAULT_KEY"] ?? nil]).status == 2)
        #expect(cloud.state.requests.isEmpty)
        try box.run(account.creation("dev/media"), with: ana).succeed()
        try box.vault("r2", "rotate", "dev/", with: ana).succeed()
        try box.vault("r2", "revoke", "dev/", "--yes", with: ana).succeed()
        #expect(try cloud.tokenIDs.count == 3 && account.works("dev/") && !account.hasLooseEnds())
    }

    @Test func aTokenThatAHiddenEntryMayHoldIsNotDeletedUnasked() throws {
        let old = try account.addSet("prod/media", of: account.addSet("dev/media"))
        let rotation = try box.vault("r2", "rotate", "dev/media", with: ana).succeed()
        let refused = try box.vault("r2", "revoke", "dev/", with: ana)
        for outcome in [rotation, refused] {
            #expect(outcome.errors.contains("outside your folders") && !outcome.errors.contains("prod"))
        }
        #expect(try refused.status == 2 && account.keyID("prod/media") == old.id && account.works("prod/"))
        #expect(try box.vault("r2", "revoke", "dev/", "--yes").errors.contains("'prod/media' still holds it"))
        #expect(cloud.tokenIDs.count == 2)
    }

    @Test func aSetWithAnotherSetsIDGetsNoKey() throws {
        let token = try account.addSet("prod/media")
        try box.addSet("dev/copy", at: cloud.store.endpoint, keyId: token.id ?? "").succeed()
        for selector in ["prod/", "dev/"] {
            let outcome = try box.vault("r2", "rotate", selector)
            #expect(outcome.status == 8 && outcome.errors.contains("'dev/copy', 'prod/media': these sets have one"))
        }
        #expect(cloud.state.requests.isEmpty)
        try box.vault("rm", "dev/copy").succeed()
        try account.rotate("prod/")
    }

    @Test func aWaitingKeyOfOneFolderDoesNotReachAnother() throws {
        let old = try account.addSet("prod/media", of: account.addSet("dev/media"))
        cloud.store.change { $0.nextReplies = [.error(400, "Odd")] }
        #expect(try box.vault("r2", "rotate", "dev/media", with: ana).status == 9)
        let seen = cloud.tokenIDs
        try account.rotate("dev/")
        #expect(try !seen.contains(account.keyID("prod/media")) && seen.first == old.id)
        try box.vault("r2", "revoke", "prod/", "dev/").succeed()
        #expect(try cloud.tokenIDs == [account.keyID("dev/media")] && account.works("prod/"))
    }

    @Test func theAdviceCoversWhatThatMemberLost() throws {
        for name in ["dev/media", "staging/media", "prod/media", "prod/logs"] { try account.addSet(name) }
        let exposed = { try box.vault("r2", "rotate", "--exposed", "--dry-run").succeed().lines }
        let narrowing = try box.vault("member", "access", "ana", "--only", "dev/").succeed().errors
        #expect(narrowing.contains("1 R2 set among them") && !narrowing.contains("managing token"))
        #expect(try exposed() == ["staging/media"])

        _ = try box.addSyncMember("bo", role: "reader")
        let whole = try box.vault("member", "rm", "bo").succeed().errors
        #expect(whole.contains("4 R2 sets among them") && whole.contains("managing token"))
        let removal = try box.vault("member", "rm", "ana").succeed().errors
        // She still knows the set of the folder that she lost before.
        #expect(removal.contains("2 R2 sets among them") && !removal.contains("managing token"))
    }

    @Test func aSharedTokenThatWasExposedInOneFolderIsReplacedInAll() throws {
        try account.addSet("prod/media", of: account.addSet("dev/media"))
        let apart = try account.addSet("prod/logs")
        try box.vault("member", "rm", "ana").succeed()
        try box.vault("r2", "rotate", "--exposed").succeed()
        try box.vault("r2", "revoke", "dev/").succeed()
        #expect(try cloud.tokenIDs == [apart.id, account.keyID("prod/media")] && !account.hasLooseEnds())
    }
}
