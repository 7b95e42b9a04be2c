import Foundation
import Synchronization
import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// A store on loopback that answers as R2 is documented to, and misbehaves on request.
package final class StandInStore: Sendable {
    package typealias Request = LoopbackServer.Request
    package typealias Reply = LoopbackServer.Reply

    package static let accountId = String(repeating: "ac", count: 16)
    package static let keyId = String(repeating: "1d", count: 16)
    package static let secret = String(repeating: "5e", count: 32)
    package static let bucket = "media"

    /// What a token's policies let its key do.
    package struct Permit: Sendable {
        package var buckets: Set<String>
        package var mayWrite: Bool
        /// By `Clock.elapsedMilliseconds`. Until then the key is unknown.
        package var start: Int
    }

    package struct State: Sendable {
        package var buckets: Set<String> = [bucket]
        /// By access key id. A key without one may do anything.
        package var permits: [String: Permit] = [:]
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
        guard buckets.contains(bucket) else { return .error(404, "NoSuchBucket") }
        if let permit = Signature(of: request).flatMap({ permits[$0.keyId] }) {
            guard permit.buckets.contains(bucket), permit.mayWrite || request.method == "GET" else {
                return .error(403, "AccessDenied")
            }
        }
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
        guard let given = Signature(of: request), var secret = keys[given.keyId],
            permits[given.keyId]?.start ?? 0 <= Clock.elapsedMilliseconds()
        else { return .error(401, "Unauthorized") }
        if let session = request.headers["x-amz-security-token"] {
            guard let derived = Self.temporarySecret(session, parent: secret) else {
                return .error(400, "InvalidArgument", message: "X-Amz-Security-Token")
            }
            secret = derived
        }
        let headers = given.headers.components(separatedBy: ";").map { "\($0):\(request.headers[$0] ?? "")\n" }.joined()
        let canonical = [request.method, request.path, given.query, headers, given.headers, given.payload]
        let statement = [
            "AWS4-HMAC-SHA256", given.date, given.scope.joined(separator: "/"),
            Self.digest(Bytes(canonical.joined(separator: "\n").utf8)),
        ]
        var signature = Bytes(("AWS4" + secret).utf8)
        for message in given.scope + [statement.joined(separator: "\n")] {
            signature = Hash.hmacSHA256(Bytes(message.utf8), key: signature)
        }
        return Hex.encode(signature) == given.value ? nil : .error(403, "SignatureDoesNotMatch")
    }

    /// Nil unless the session token is a JWT that the parent signed. Its claims are not enforced.
    private static func temporarySecret(_ session: String, parent: String) -> String? {
        guard let token = Data(base64Encoded: session).map({ Bytes($0.dropFirst("jwt/".count)) }),
            let dot = token.lastIndex(of: UInt8(ascii: "."))
        else { return nil }
        let expected = Base64.encode(Hash.hmacSHA256(Bytes(token[..<dot]), key: Bytes(parent.utf8)), .urlUnpadded)
        return token[(dot + 1)...].elementsEqual(expected.utf8) ? digest(token) : nil
    }

    private static func digest(_ bytes: Bytes) -> String { Hex.encode(Hash.sha256(bytes)) }
    private static func tag(_ bytes: Bytes) -> String { "\"\(digest(bytes).prefix(32))\"" }
}

/// What a request says of its signature, in a header or in a presigned URL.
private struct Signature {
    let keyId: String
    let scope: [String]
    let headers: String
    let value: String
    let date: String
    let query: String
    let payload: String

    init?(of request: LoopbackServer.Request) {
        let words = (request.headers["authorization"] ?? "").split { " ,=".contains($0) }.map(String.init)
        let credential: String
        if words.count == 7 {
            credential = words[2]
            headers = words[4]
            value = words[6]
            date = request.headers["x-amz-date"] ?? ""
            query = request.query
            payload = Hex.encode(Hash.sha256(request.body))
        } else {
            credential = request.parameter("X-Amz-Credential") ?? ""
            headers = request.parameter("X-Amz-SignedHeaders") ?? ""
            value = request.parameter("X-Amz-Signature") ?? ""
            date = request.parameter("X-Amz-Date") ?? ""
            query = request.query.components(separatedBy: "&X-Amz-Signature=")[0]
            payload = "UNSIGNED-PAYLOAD"
        }
        let parts = credential.components(separatedBy: "/")
        guard parts.count > 1 else { return nil }
        keyId = parts[0]
        scope = Array(parts.dropFirst())
    }
}

extension LoopbackServer.Request {
    func parameter(_ name: String) -> String? {
        URLComponents(string: target)?.queryItems?.first { $0.name == name }?.value
    }
}
