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
    }

    package static let sizeLimit = 1 << 30
    private static let transferSeconds = 1800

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
        var request = try client.bucket.request(.put, key: key)
        request.body = bytes
        if !bytes.isEmpty { request.timeoutSeconds = Self.transferSeconds }
        request.headers = [
            ("content-type", "application/octet-stream"),
            expected.map { ("if-match", $0.text) } ?? ("if-none-match", "*"),
        ]
        let response = try client.send(request)
        switch (response.status, response.errorCode) {
        case (200..<300, _): return .stored(response["etag"].flatMap(ETag.init))
        // AWS has the last two for a write that runs into another write, or into a removal.
        case (412, _), (409, "ConditionalRequestConflict"), (404, "NoSuchKey"): return .overtaken
        case (501, _): throw .ignoresPreconditions
        default: throw RemoteError(response)
        }
    }

    /// Proves that the store refuses both kinds of stale write. It tries them on an empty object beside this one,
    /// since a store that ignores the condition would carry out a trial on the real key.
    package func requirePreconditions() throws(RemoteError) {
        let suffix = ".probe-" + Hex.encode(Random.bytes(8))
        let probe = RemoteObject(key: String(decoding: key.prefix(960), as: UTF8.self) + suffix, client: client)
        _ = try probe.upload([], replacing: nil)
        defer { _ = try? client.send(client.bucket.request(.delete, key: probe.key)) }
        for stale in [nil, ETag("\"\(Hex.encode(Random.bytes(16)))\"")] {
            guard try probe.upload([], replacing: stale) == .overtaken else { throw .ignoresPreconditions }
        }
    }
}
