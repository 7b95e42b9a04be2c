import VaultCrypto
import VaultText

/// The store's name for one state of an object, quotes included.
package struct ETag: Equatable, Sendable {
    package let text: String

    package init?(_ header: String) {
        // A proxy that compresses marks the tag as weak, and `If-Match` would then never match.
        let text = header.hasPrefix("W/") ? String(header.dropFirst(2)) : header
        guard text.isHeaderWord, text.utf8.count <= 256, text != "*" else { return nil }
        self.text = text
    }
}

/// One object, changed only by compare-and-swap.
package struct RemoteObject: Sendable {
    package enum Download: Equatable, Sendable {
        case missing, unchanged
        case found(Bytes, ETag)
    }

    package enum Upload: Equatable, Sendable {
        /// With the new tag, if the store tells it.
        case stored(ETag?)
        /// The object is no longer the one that was expected, and nothing was written.
        case overtaken
        /// The store takes no write to the object just now, and nothing was written.
        case postponed(RemoteError, askedSeconds: Int?)
    }

    package static let sizeLimit = 1 << 30
    private static let transferSeconds = 1800
    /// R2 takes one write a second to a key.
    private static let millisecondsBetweenWrites = 1050

    package let client: S3Client
    private let key: Bytes

    package init(key: String, client: S3Client) { (self.key, self.client) = (Bytes(key.utf8), client) }

    package func download(unless known: ETag? = nil) throws(RemoteError) -> Download {
        var request = try client.bucket.request(.get, key: key)
        (request.replyLimit, request.timeoutSeconds) = (Self.sizeLimit, Self.transferSeconds)
        if let known { request.headers = [("if-none-match", known.text)] }
        let response = try client.send(request)
        switch response.status {
        case 200:
            guard let tag = response["etag"].flatMap(ETag.init) else { throw .noETag }
            return .found(response.body, tag)
        case 304 where known != nil: return .unchanged
        case 404 where response.errorCode == "NoSuchKey": return .missing
        default: throw RemoteError(response)
        }
    }

    /// Replaces the object if it still has the tag `expected`; with nil, creates it if there is none.
    package func upload(_ bytes: Bytes, replacing expected: ETag?) throws(RemoteError) -> Upload {
        // Whatever kept the store busy has probably changed the object, so sending the same bytes again is no use.
        let response = try client.send(writing(bytes, replacing: expected)) { $0.isThrottled || $0.isCollision }
        guard !response.isThrottled, !response.isCollision else {
            return .postponed(RemoteError(response), askedSeconds: response.retrySeconds)
        }
        return try Self.outcome(of: response)
    }

    /// Proves that the store refuses both kinds of stale write. It tries them on an empty object beside this one,
    /// since a store that ignores the condition would carry out a trial on the real key.
    package func requirePreconditions() throws(RemoteError) {
        let suffix = ".probe-" + Hex.encode(Random.bytes(8))
        let probe = RemoteObject(key: String(decoding: key.prefix(960), as: UTF8.self) + suffix, client: client)
        var isPaced = false
        func send(_ request: HTTPRequest) throws(RemoteError) -> HTTPResponse {
            if !isPaced {
                let response = try client.send(request, isFinal: \.isThrottled)
                guard response.isThrottled else { return response }
                isPaced = true
            }
            client.backoff.sleep(Self.millisecondsBetweenWrites)
            return try client.send(request)
        }
        _ = try Self.outcome(of: send(probe.writing([], replacing: nil)))
        defer { _ = try? send(client.bucket.request(.delete, key: probe.key)) }
        for stale in [nil, ETag("\"\(Hex.encode(Random.bytes(16)))\"")] {
            let outcome = try Self.outcome(of: send(probe.writing([], replacing: stale)))
            guard outcome == .overtaken else { throw .ignoresPreconditions }
        }
    }

    private func writing(_ bytes: Bytes, replacing expected: ETag?) throws(RemoteError) -> HTTPRequest {
        var request = try client.bucket.request(.put, key: key)
        request.body = bytes
        if !bytes.isEmpty { request.timeoutSeconds = Self.transferSeconds }
        request.headers = [
            ("content-type", "application/octet-stream"),
            expected.map { ("if-match", $0.text) } ?? ("if-none-match", "*"),
        ]
        return request
    }

    private static func outcome(of response: HTTPResponse) throws(RemoteError) -> Upload {
        switch (response.status, response.errorCode) {
        case (200..<300, nil):
            // A store answers a write with no body. A page comes from a portal or a web site, which stored nothing.
            guard response.body.allSatisfy(\.isASCIISpace) else { throw .notS3 }
            return .stored(response["etag"].flatMap(ETag.init))
        // AWS answers NoSuchKey when the object was deleted during the write.
        case (412, _), (404, "NoSuchKey"): return .overtaken
        case (501, _): throw .ignoresPreconditions
        default: throw RemoteError(response)
        }
    }
}
