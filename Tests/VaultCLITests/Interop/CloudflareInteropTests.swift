import Foundation
import TestSupport
import Testing

/// Cloudflare's own SDK keeps the stand-in honest, and the stand-in keeps `make live` working.
@Suite(.enabled(if: Project.runsInterop)) struct CloudflareInteropTests {
    private static let token = ["CLOUDFLARE_API_TOKEN": StandInCloudflare.managingToken]

    private func script(_ name: String) -> [String] { ["python3", "-B", Project.root + "/Tests/Live/" + name] }

    /// Each request, with its JSON in one spelling and without the words that are random.
    private func transcript(_ cloud: StandInCloudflare) throws -> [String] {
        try cloud.state.requests.map { request in
            let body =
                request.body.isEmpty
                ? Data()
                : try JSONSerialization.data(
                    withJSONObject: JSONSerialization.jsonObject(with: Data(request.body)), options: .sortedKeys)
            let target = request.target.replacing(/tokens\/[0-9a-f]{32}/, with: "tokens/ID")
            return "\(request.method) \(target) "
                + String(decoding: body, as: UTF8.self).replacing(/\ \(vault \w+\)/, with: "")
        }
    }

    @Test func ourRequestsAreTheSDKs() throws {
        let theirs = try Account()
        try theirs.box.run(script("sdk.py") + [StandInStore.accountId], with: Self.token).succeed()
        let ours = try Account()
        try ours.box.run(ours.creation() + ["--expires", "2099-01-02"]).succeed()
        try ours.box.vault("r2", "rotate", "r2/media", "--expires", "2099-01-02").succeed()
        try ours.revoke()
        #expect(try transcript(ours.cloud) == transcript(theirs.cloud) && ours.cloud.state.requests.count == 7)
    }

    @Test(arguments: [true, false]) func theLiveTrialReportsEachStepAndCleansUp(passes: Bool) throws {
        let account = try Account()
        let bystander = account.cloud.addToken()
        if !passes { account.cloud.store.change { $0.ignoredHeaders = ["if-match"] } }
        let address = ["--account", StandInStore.accountId, "--endpoint", account.cloud.store.endpoint]
        let outcome = try account.box.run(script("live.py") + [Project.binary] + address, with: Self.token)
        #expect(outcome.status == (passes ? 0 : 1), "\(outcome.text) \(outcome.errors)")
        #expect(outcome.lines.count { $0.contains("| ok |") } == (passes ? 9 : 6))
        #expect(account.cloud.tokenIDs == [bystander.id] && account.cloud.store.state.buckets == [StandInStore.bucket])
    }

    /// The API's address is the stand-in's in both, and so is the proxy's, should a refusal ever be missing.
    @Test func theLiveTrialNeedsToBeToldWhere() throws {
        let account = try Account()
        let variables = Self.token.merging([
            "CLOUDFLARE_ACCOUNT_ID": StandInStore.accountId, "https_proxy": account.cloud.store.endpoint,
        ]) { $1 }
        for words in [["--endpoint", account.cloud.store.endpoint], ["--account", StandInStore.accountId]] {
            #expect(try account.box.run(script("live.py") + [Project.binary] + words, with: variables).status == 2)
        }
        #expect(account.cloud.state.requests.isEmpty && account.cloud.store.takeRequests().isEmpty)
    }
}
