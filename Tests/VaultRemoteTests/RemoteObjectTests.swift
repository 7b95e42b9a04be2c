import Synchronization
import TestSupport
import Testing
import VaultRemote
import VaultSystem
import VaultText

struct RemoteObjectTests {
    let key = "team/a b+c%20é日本?#.vault"
    let store: StandInStore
    let object: RemoteObject

    init() throws {
        store = try StandInStore()
        object = RemoteObject(key: key, client: try store.client())
    }

    func upload(_ bytes: Bytes, replacing old: ETag?) throws -> ETag? {
        guard case .stored(let tag) = try object.upload(bytes, replacing: old) else { return nil }
        return tag
    }

    @Test func onlyTheExpectedStateIsReplaced() throws {
        var generator = SeededGenerator(seed: 1)
        let large = generator.bytes(1_100_000)
        #expect(try object.download() == .missing)
        let first = try #require(try upload([1], replacing: nil))
        #expect(try object.upload([2], replacing: nil) == .overtaken)
        #expect(try object.download(unless: first) == .unchanged)
        let second = try #require(try upload(large, replacing: first))
        #expect(try object.upload([3], replacing: first) == .overtaken)
        let isIntact = try object.download(unless: first) == .found(large, second)
        #expect(isIntact)
        #expect(Array(store.state.objects.keys) == [key])
        #expect(store.takeRequests().allSatisfy { $0.headers["expect"] == nil })
    }

    @Test func theProbeLeavesNothingBehind() throws {
        try object.requirePreconditions()
        #expect(store.state.objects.isEmpty)
    }

    @Test(arguments: [["if-match"], ["if-none-match"], ["if-match", "if-none-match"]])
    func aStoreThatIgnoresAConditionIsFoundOutWithoutHarm(ignored: [String]) {
        store.change { ($0.ignoredHeaders, $0.objects) = (ignored, [key: [1]]) }
        #expect(failure { try object.requirePreconditions() } == .ignoresPreconditions)
        #expect(store.state.objects == [key: [1]])
    }

    @Test func theProbeKeepsToOneWriteASecondOnceItIsTold() throws {
        final class Rest: Sendable { let milliseconds = Atomic(1000) }
        let rest = Rest()
        store.change {
            $0.intercept = { _, _ in
                rest.milliseconds.exchange(0, ordering: .relaxed) < 1000 ? .error(429, "TooManyRequests") : nil
            }
        }
        let client = try store.client(backoff: Backoff { rest.milliseconds.add($0, ordering: .relaxed) })
        try RemoteObject(key: key, client: client).requirePreconditions()
        #expect(store.takeRequests().count == 5 && store.state.objects.isEmpty)
    }

    @Test func otherStoresWordsAreUnderstood() throws {
        store.change { $0.nextReplies = [.error(409, "ConditionalRequestConflict"), .error(501, "NotImplemented")] }
        #expect(try object.upload([1], replacing: nil) == .postponed(.busy, askedSeconds: nil))
        #expect(failure { try object.upload([1], replacing: nil) } == .ignoresPreconditions)
        store.change { $0.nextReplies = [.init(200), .error(404, "NoSuchBucket"), .init(404), .init(304)] }
        let errors = (0..<4).map { _ in failure { try object.download() } }
        let expected: [RemoteError?] = [
            .noETag, .noSuchBucket, .refused(status: 404, code: nil), .refused(status: 304, code: nil),
        ]
        #expect(errors == expected)
        #expect(ETag("W/\"a\"")?.text == "\"a\"")
    }
}
