import Foundation
import Synchronization
import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// One bucket on loopback that answers as R2 is documented to, and misbehaves on request.
package final class StandInStore: Sendable {
    package typealias Request = LoopbackServer.Request
    package typealias Reply = LoopbackServer.Reply

    package static let accountId = String(repeating: "ac", count: 16)
    package static let keyId = String(repeating: "1d", count: 16)
    package static let secret = String(repeating: "5e", count: 32)
    package static let bucket = "media"

    package struct State: Sendable {
        /// Secrets by their access key id.
        package var keys = [keyId: secret]
        package var objects: [String: Bytes] = [:]
        package var requests: [Request] = []
        package var ignoredHeaders: [String] = []
        /// Sees each request first, and may answer it or change the store.
        package var intercept: (@Sendable (Request, inout State) -> Reply?)?
        /// Given one each, before anything else is considered.
        package var nextReplies: [Reply] = []
    }

    private final class Shared: Sendable {
        let state = Mutex(State())
    }

    private let shared = Shared()
    private let server: LoopbackServer

    package init() throws {
        server = try LoopbackServer { [shared] request in shared.state.withLock { $0.answer(request) } }
    }

    package var endpoint: String { server.endpoint }
    package var state: State { shared.state.withLock { $0 } }

    package func change(_ body: (inout State) -> Void) { shared.state.withLock { body(&$0) } }

    /// The requests since the last call.
    @discardableResult
    package func takeRequests() -> [Request] {
        shared.state.withLock { state in
            defer { state.requests = [] }
            return state.requests
        }
    }

    /// An `r2` set that opens the bucket. A change to nil drops that field.
    package func credentials(_ changes: [String: String?] = [:]) -> Content {
        var content = Content(kind: .r2)
        let fields = [
            "accountId": Self.accountId, "accessKeyId": Self.keyId, "secretAccessKey": Self.secret,
            "bucketName": Self.bucket, "endpoint": endpoint,
        ]
        for (name, value) in fields { content[name] = Bytes(value.utf8) }
        for (name, value) in changes { content[name] = value.map { Bytes($0.utf8) } }
        return content
    }
}

extension StandInStore.State {
    fileprivate mutating func answer(_ request: LoopbackServer.Request) -> LoopbackServer.Reply {
        requests.append(request)
        if !nextReplies.isEmpty { return nextReplies.removeFirst() }
        if let intercept, let reply = intercept(request, &self) { return reply }
        if let refusal = authenticate(request) { return refusal }
        let parts = request.path.dropFirst().split(separator: "/", maxSplits: 1).map(String.init)
        guard let bucket = parts.first else { return .error(403, "AccessDenied") }
        guard bucket == StandInStore.bucket else { return .error(404, "NoSuchBucket") }
        guard parts.count == 2, let key = parts[1].removingPercentEncoding else {
            return .init(200, body: Bytes("<ListBucketResult></ListBucketResult>".utf8))
        }
        return serve(request, key: key)
    }

    private mutating func serve(_ request: LoopbackServer.Request, key: String) -> LoopbackServer.Reply {
        let conditions = request.headers.filter { !ignoredHeaders.contains($0.key) }
        let tag = objects[key].map(Self.tag)
        switch request.method {
        case "PUT":
            guard request.headers["content-length"] != nil else { return .error(411, "MissingContentLength") }
            let isStale = conditions["if-match"].map { $0 != tag } ?? (conditions["if-none-match"] == "*" && tag != nil)
            if isStale { return .error(412, "PreconditionFailed") }
            objects[key] = request.body
            return .init(200, headers: ["ETag": Self.tag(request.body)])
        case "DELETE":
            objects[key] = nil
            return .init(204)
        default:
            guard let tag, let body = objects[key] else { return .error(404, "NoSuchKey") }
            return conditions["if-none-match"] == tag ? .init(304) : .init(200, headers: ["ETag": tag], body: body)
        }
    }

    /// Rebuilds the signature from what arrived, so it also catches a request that changed on its way.
    private func authenticate(_ request: LoopbackServer.Request) -> LoopbackServer.Reply? {
        let words = (request.headers["authorization"] ?? "").split { " ,=".contains($0) }.map(String.init)
        let scope = words.count == 7 ? words[2].components(separatedBy: "/") : []
        guard let secret = scope.first.flatMap({ keys[$0] }) else { return .error(401, "Unauthorized") }
        let headers = words[4].components(separatedBy: ";").map { "\($0):\(request.headers[$0] ?? "")\n" }.joined()
        let canonical = [request.method, request.path, request.query, headers, words[4], Self.digest(request.body)]
        let statement = [
            words[0], request.headers["x-amz-date"] ?? "", scope.dropFirst().joined(separator: "/"),
            Self.digest(Bytes(canonical.joined(separator: "\n").utf8)),
        ]
        var signature = Bytes(("AWS4" + secret).utf8)
        for message in scope.dropFirst() + [statement.joined(separator: "\n")] {
            signature = Hash.hmacSHA256(Bytes(message.utf8), key: signature)
        }
        return Hex.encode(signature) == words[6] ? nil : .error(403, "SignatureDoesNotMatch")
    }

    private static func digest(_ bytes: Bytes) -> String { Hex.encode(Hash.sha256(bytes)) }
    private static func tag(_ bytes: Bytes) -> String { "\"\(digest(bytes).prefix(32))\"" }
}
