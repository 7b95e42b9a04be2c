import TestSupport
import Testing
import VaultSystem
import VaultText

/// What real stores, proxies and portals answer, and what the user is told.
@Suite struct StoreFaultTests {
    typealias Reply = StandInStore.Reply

    let store: StandInStore
    let box: Sandbox

    init() throws {
        store = try StandInStore()
        box = try Sandbox.withVault()
        try box.useRemote(at: store.endpoint)
    }

    private func answerUploads(with reply: Reply) {
        store.change { $0.intercept = { request, _ in request.uploadsVault ? reply : nil } }
    }

    @Test func aStoreThatPassedIsNotProbedAgainButAnotherAddressIs() throws {
        try box.sync()
        #expect(store.takeRequests().count { $0.path.contains(".probe-") } == 4)
        try box.put("a", "1")
        try box.sync()
        #expect(store.takeRequests().map(\.method) == ["GET", "PUT"])
        let careless = try StandInStore()
        careless.change { $0.ignoredHeaders = ["if-match"] }
        try box.vault("set", "r2/media", "--endpoint", careless.endpoint).succeed()
        #expect(try box.vault("sync").status == 9 && careless.vaultBytes == nil)
    }

    @Test(arguments: ["ConditionalRequestConflict", "OperationAborted"])
    func eachWriteIsTriedAgainAfterACollision(code: String) throws {
        store.change {
            $0.intercept = { request, state in
                request.method == "PUT" && state.requests.count { $0.method == "PUT" } % 2 == 1
                    ? .error(409, code) : nil
            }
        }
        try box.sync()
        #expect(try box.vaultIs(store.vaultBytes) && store.state.objects.count == 1)
    }

    @Test func anUploadThatWasNotStoredIsNoSuccess() throws {
        let page = Reply(200, headers: ["ETag": "\"page\""], body: Bytes("<html>Log in</html>".utf8))
        for reply in [page, Reply(200), .error(200, "InternalError")] {
            answerUploads(with: reply)
            let outcome = try box.vault("sync")
            #expect(outcome.status == 9 && !outcome.errors.contains("Pushed"))
        }
        store.change { $0.intercept = nil }
        #expect(try box.sync().errors == "Pushed.\n")
    }

    @Test func aRefusalNamesItsCause() throws {
        answerUploads(with: .error(409, "ObjectLockedByBucketPolicy"))
        #expect(try box.vault("sync").errors.contains("lock rule"))
        store.change { $0.nextReplies = [.error(403, "AccessDenied")] }
        #expect(try box.vault("sync").errors.contains("s3:ListBucket"))
        store.change { $0.nextReplies = [.error(400, "InvalidArgument", message: "X-Amz-Security-Token")] }
        #expect(try box.vault("r2", "check", "--json").errors.contains("bad-session-token"))
    }

    /// The proxy is on loopback and refuses, so the name is never looked up.
    @Test(arguments: ["https", "http"]) func aProxyThatWantsALoginIsNamed(scheme: String) throws {
        let proxy = try LoopbackServer { _ in Reply(407, headers: ["Proxy-Authenticate": "Basic"]) }
        try box.vault("set", "r2/media", "--endpoint", scheme + "://store.invalid").succeed()
        let outcome = try box.vault("r2", "check", with: [scheme + "_proxy": proxy.endpoint])
        #expect(outcome.status == 9 && outcome.errors.contains("the proxy wants a login"))
        withExtendedLifetime(proxy) {}
    }

    @Test func curlGetsNoSecretOfTheEnvironment() throws {
        try box.shell("printf '#!/bin/sh\\nenv > %s/seen\\nexit 7\\n' \"$PWD\" > ../bin/curl; chmod +x ../bin/curl")
            .succeed()
        let variables = ["AWS_SECRET_ACCESS_KEY": "telltale", "OTHER": "telltale", "CURL_CA_BUNDLE": "own.pem"]
        #expect(try box.vault("sync", with: variables).status == 9)
        #expect(try box.text("seen").contains("CURL_CA_BUNDLE=own.pem") && !box.text("seen").contains("telltale"))
    }

    @Test(arguments: ["wait", "store", "neither"]) func aKeyThatDoesNotWorkYetIsNotLostOnATerminal(choice: String)
        throws
    {
        store.change { $0.nextReplies = Array(repeating: .error(401, "Unauthorized"), count: 3) }
        let terminal = try box.terminal([
            "vault", "add", "new", "--r2", "--check", "--endpoint", store.endpoint, "--bucket", StandInStore.bucket,
            "--account-id", StandInStore.accountId, "--access-key-id", StandInStore.keyId,
        ])
        try terminal.answer("Secret access key: ", with: StandInStore.secret)
        try terminal.answer("Wait for it?", with: choice == "wait" ? "" : "n")
        if choice != "wait" { try terminal.answer("Store it all the same?", with: choice == "store" ? "y" : "") }
        #expect(try terminal.finish() == (choice == "neither" ? 9 : 0))
        #expect(try box.vault("has", "new").status == (choice == "neither" ? 3 : 0))
    }

    @Test func anExportedSetHasAStableUUID() throws {
        try box.addSet("r2/other", at: store.endpoint).succeed()
        let ids = {
            try box.vault("export", "--format", "r2-json").json([[String: String]].self).map { $0["id"] ?? "" }
        }
        let before = try ids()
        #expect(Set(before).count == 2)
        #expect(before.allSatisfy { $0.wholeMatch(of: /[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}/) != nil })
        try box.vault("set", "r2/media", "--access-key-id", String(repeating: "2e", count: 16)).succeed()
        #expect(try ids() == before)
    }
}
