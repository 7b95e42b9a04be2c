import Synchronization
import TestSupport
import Testing
import VaultCore
import VaultRemote
import VaultSystem
import VaultText

struct CheckTests {
    typealias Reply = StandInStore.Reply

    let store: StandInStore

    init() throws { store = try StandInStore() }

    func check(_ changes: [String: String?] = [:], replies: [Reply] = []) -> RemoteError? {
        store.change { $0.nextReplies = replies }
        return failure { try store.client(changes).check() }
    }

    @Test func aGoodSetListsOneObject() {
        #expect(check() == nil)
        #expect(store.takeRequests().map(\.target) == ["/media?list-type=2&max-keys=1"])
    }

    @Test func eachWrongFieldHasItsDiagnosis() {
        #expect(check(["secretAccessKey": "other"]) == .wrongSecret)
        #expect(check(["accessKeyId": "other"]) == .unknownKey)
        #expect(check(["bucketName": "other"]) == .noSuchBucket)
        #expect(check(["bucketName": nil]) == .denied)
    }

    @Test func repliesAreToldApart() {
        let cases: [(Reply, RemoteError)] = [
            (.error(403, "InvalidAccessKeyId"), .unknownKey), (.error(403, "NotEntitled"), .notEntitled),
            (.error(400, "InvalidArgument", message: "Credential access key has length 5"), .unknownKey),
            (.error(400, "ExpiredToken"), .badSessionToken), (.error(301, "PermanentRedirect"), .wrongRegion),
            (.error(400, "ExpiredRequest"), .wrongClock(secondsAhead: nil)),
            (.error(400, "Odd"), .refused(status: 400, code: "Odd")),
            (.error(400, "A\u{1b}[2J"), .refused(status: 400, code: nil)),
            (Reply(200, body: Bytes("<html>".utf8)), .notS3), (Reply(raw: Bytes("hello\r\n\r\n".utf8)), .notS3),
        ]
        for (reply, expected) in cases { #expect(check(replies: [reply]) == expected) }
    }

    @Test(arguments: ["RequestTimeTooSkewed", "AccessDenied"])
    func aWrongClockIsMeasuredFromTheReply(code: String) throws {
        let text = "HTTP/2 403\r\ndate: Fri, 24 May 2013 00:00:00 GMT\r\n\r\n<Code>\(code)</Code>"
        let response = try #require(HTTPResponse(parsing: Bytes(text.utf8)))
        let error = RemoteError(response, now: Timestamp(seconds: 1_369_350_000))
        #expect(error == .wrongClock(secondsAhead: -3600))
    }

    @Test func aClosedPortIsNoNetwork() throws {
        try LoopbackServer.withClosedPort { port in
            let host = "127.0.0.1:\(port)"
            #expect(check(["endpoint": "http://" + host]) == .unreachable(host: host, .noConnection))
        }
    }

    @Test func passingFaultsAreRetriedWithGrowingWaits() throws {
        let waits = Mutex<[Int]>([])
        let client = try store.client(backoff: Backoff { wait in waits.withLock { $0.append(wait) } })
        let slowDown = Reply.error(429, "TooManyRequests", headers: ["Retry-After": "999999"])
        store.change { $0.nextReplies = [.error(500, "InternalError"), .hangUp, Reply(503), slowDown] }
        try client.check()
        let seen = waits.withLock { $0 }
        #expect(seen.count == 4)
        for (wait, range) in zip(seen, [125...250, 250...500, 500...1000, 4000...5000]) { #expect(range ~= wait) }
    }

    @Test func retriesEnd() {
        #expect(check(replies: Array(repeating: .error(429, "TooManyRequests"), count: 9)) == .throttled)
        #expect(store.takeRequests().count == 5)
    }

    @Test func workBesideTheCallerIsDoneOnce() {
        let runs = Mutex(0)
        let beside = Workers.Meanwhile {
            runs.withLock { count in
                count += 1
                return count
            }
        }
        #expect(beside.value() == 1 && beside.value() == 1 && runs.withLock { $0 } == 1)
    }

    @Test func workersKeepTheOrderAndRunTogether() {
        let arrived = Mutex(0)
        let deadline = Clock.elapsedMilliseconds() + 60_000
        let squares = Workers.map(Array(0..<20), width: 4) { number in
            arrived.withLock { $0 += 1 }
            while arrived.withLock({ $0 }) < 4, Clock.elapsedMilliseconds() < deadline {
                Clock.sleep(milliseconds: 1)
            }
            let hadCompany = arrived.withLock { $0 } >= 4
            return hadCompany ? number * number : -1
        }
        #expect(squares == (0..<20).map { $0 * $0 })
    }
}
