import Foundation
import TestSupport
import Testing
import VaultRemote
import VaultSystem
import VaultText

struct CurlTests {
    typealias Reply = StandInStore.Reply

    let store: StandInStore
    var request: HTTPRequest

    init() throws {
        store = try StandInStore()
        request = HTTPRequest(.get, try Endpoint(store.endpoint), path: "/media/a")
    }

    func send(_ variables: [String: String] = [:]) throws -> HTTPResponse {
        let path = ["PATH": Variables.process["PATH"] ?? ""]
        return try Curl(variables: Variables(path.merging(variables) { $1 })).send(request)
    }

    func withFolder(_ body: (String) throws -> Void) throws {
        let folder = FileManager.default.temporaryDirectory.path + "/vault-curl-\(UUID())"
        try Path.makeFolders(folder)
        defer { try? FileManager.default.removeItem(atPath: folder) }
        try body(folder)
    }

    @Test func aRedirectIsNotFollowedEvenIfCurlrcAsks() throws {
        try withFolder { home in
            try PrivateFile.write(
                Bytes("location\nheader = \"x-rc: 1\"\n".utf8), to: home + "/.curlrc", replacing: false)
            store.change { $0.nextReplies = [Reply(302, headers: ["Location": store.endpoint + "/other"])] }
            #expect(try send(["HOME": home, "CURL_HOME": home]).status == 302)
            #expect(store.takeRequests().map { $0.headers["x-rc"] } == [nil])
        }
    }

    @Test func loopbackSkipsTheProxy() throws {
        let proxy = try StandInStore()
        #expect(try send(["http_proxy": proxy.endpoint, "ALL_PROXY": proxy.endpoint]).status == 401)
        #expect(proxy.takeRequests().isEmpty)
    }

    @Test func argumentsHoldNothingOfTheRequest() throws {
        try withFolder { folder in
            let script = "#!/bin/sh\nprintf 'HTTP/1.1 200 OK\\r\\n\\r\\n%s|%s' \"$*\" \"$VAULT_KEY\"\n"
            // A child writes the script: a descriptor of ours, copied by another test's child, would keep it busy.
            let install = ["sh", "-c", "cat > curl && chmod +x curl"]
            let installed = try ChildProcess.run(
                install, variables: .process, input: Bytes(script.utf8), folder: folder, outputLimit: 0)
            try #require(installed.succeeded)
            #expect(try send(["PATH": folder, "VAULT_KEY": "key"]).body == Bytes("-q --config -|".utf8))
        }
        #expect(failure { try send(["PATH": "/nonexistent"]) } == .noCurl)
    }

    @Test mutating func textStaysText() throws {
        request.path = "/media/../[1-3]"
        request.headers = [("x-text", "a\"\\n\nheader = \"x-more: 1")]
        _ = try send()
        let seen = try #require(store.takeRequests().first)
        #expect(seen.target == "/media/../[1-3]")
        #expect(seen.headers["x-text"] == "a\"\\nheader = \"x-more: 1")
        #expect(seen.headers["x-more"] == nil)
    }

    @Test mutating func aLargeReplyIsCutOffWithOrWithoutALength() {
        request.replyLimit = 1000
        let head = Bytes("HTTP/1.1 200 OK\r\n\r\n".utf8)
        let (over, far) = (Bytes(repeating: 0, count: 1001), Bytes(repeating: 0, count: 200_000))
        for reply in [Reply(200, body: over), Reply(raw: head + over), Reply(raw: head + far)] {
            store.change { $0.nextReplies = [reply] }
            #expect(failure { try send() } == .replyTooLarge)
        }
    }

    @Test mutating func aSilentStoreTimesOut() throws {
        let release = DispatchSemaphore(value: 0)
        let server = try LoopbackServer { _ in
            release.wait()
            return .hangUp
        }
        defer { release.signal() }
        (request.endpoint, request.timeoutSeconds) = (try Endpoint(server.endpoint), 1)
        let error = failure { try send() }
        #expect(error == .unreachable(host: "127.0.0.1:\(server.port)", .timedOut))
    }

    @Test func mangledRepliesNeverTrap() throws {
        let text =
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 403 No\r\nDate: Fri, 24 May 2013 00:00:00 GMT\r\n\r\n<Code>A</Code>"
        let whole = try #require(HTTPResponse(parsing: Bytes(text.utf8)))
        #expect(RemoteError(whole) == .refused(status: 403, code: "A"))
        var generator = SeededGenerator(seed: 4)
        for _ in 0..<2000 {
            var bytes = Bytes(text.utf8.prefix(generator.number(1..<text.utf8.count + 9)))
            bytes[generator.number(bytes.indices)] = generator.bytes(1)[0]
            guard let response = HTTPResponse(parsing: bytes) else { continue }
            #expect(RemoteError(response).description.utf8.allSatisfy { $0 >= 0x20 })
        }
    }
}
