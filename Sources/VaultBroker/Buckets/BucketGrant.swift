import VaultCore
import VaultCrypto
import VaultRemote
import VaultText

/// A credential set, and the stand-in keys under which the command may use it.
package struct BucketGrant: Sendable {
    /// The fields of a set that signing needs. The broker gets no other.
    static var fieldNames: [String] {
        [
            "accountId", "jurisdiction", "endpoint", "region", "bucketName", "accessKeyId", "secretAccessKey",
            "sessionToken",
        ]
    }

    package let entry: String
    let set: CredentialSet
    let limits: BucketLimits
    let expiry: Timestamp?
    package let standInID: String
    package let standInSecret: String
    package let port: UInt16
    let bucket: Bucket

    package init(
        entry: String, set: CredentialSet, scope: Grant.Permission, prefixes: [String], expiry: Timestamp?,
        standInID: String, standInSecret: String, port: UInt16
    ) throws(RemoteError) {
        bucket = try Bucket(set)
        guard let name = bucket.name else { throw .unusable(.noBucket) }
        limits = BucketLimits(bucket: name, scope: scope, prefixes: prefixes)
        (self.entry, self.set, self.expiry, self.port) = (entry, set, expiry, port)
        (self.standInID, self.standInSecret) = (standInID, standInSecret)
    }

    package var insideURL: String { "http://127.0.0.1:\(port)" }

    /// The client's own hash of the body is signed again, so the body can stream, and the store checks it.
    var secrets: [String] {
        [set.accessKeyId, String(decoding: set.secretAccessKey, as: UTF8.self), set.sessionToken ?? ""]
    }

    func forwarding(_ head: RequestHead, at now: Timestamp) throws(Refusal) -> Forwarding {
        let request = try S3Request(head)
        let payload = try Self.payloadHash(of: head)
        guard isSignedWithStandIn(head, request, payload: payload) else {
            throw .forbidden("the request has no SigV4 Authorization header made with this run's keys for '\(entry)'")
        }
        if let expiry, now >= expiry { throw .forbidden("the time of --ttl is over") }
        try limits.check(request, headers: head.headers)

        let key = PercentEncoding.encode(Bytes(request.key.utf8), keepingSlashes: true)
        var outgoing = HTTPRequest(request.method, bucket.endpoint, path: bucket.path(ofEncodedKey: key))
        outgoing.query = request.query
        var unsigned: [HTTPField] = []
        for header in head.headers {
            switch S3Header(header) {
            case _ where header.name == "x-amz-copy-source":
                outgoing.headers.append((header.name, try copySource(header.value)))
            case .signed, .administration: outgoing.headers.append(header)
            case .unsigned: unsigned.append(header)
            case .dropped, .refused: break
            }
        }
        let readsObject = request.method == .get && request.operation == .object
        // Without it, R2 unpacks an object that was stored packed.
        if readsObject || request.method == .head { unsigned += head.headers.filter { $0.name == "accept-encoding" } }
        var forwarding = Forwarding(
            entry: entry, endpoint: bucket.endpoint,
            target: String(outgoing.url.dropFirst(bucket.endpoint.origin.count)),
            headers: bucket.signed(outgoing, payloadHash: payload, at: now).headers + unsigned,
            replyBody: readsObject ? .object : .plain)
        if request.operation == .batchDelete {
            guard head["content-encoding"] == nil else { throw .malformed("the list of objects to delete is encoded") }
            forwarding.bodyCheck = { [limits] body throws(Refusal) in
                for key in try DeleteList(parsing: body).keys { try limits.check(key: key) }
            }
        }
        return forwarding
    }

    private func copySource(_ text: String) throws(Refusal) -> String {
        let parts = text.split(separator: "?", maxSplits: 1, omittingEmptySubsequences: false)
        let source = try S3Request.bucketAndKey(parts[0])
        try limits.check(bucket: source.bucket)
        try limits.check(key: source.key)
        // Some stores look for the version after they have decoded the key.
        guard !source.key.contains("?versionId") else { throw .malformed("the copy's source is ambiguous") }
        let path = "/\(source.bucket)/" + PercentEncoding.encode(Bytes(source.key.utf8), keepingSlashes: true)
        guard parts.count == 2 else { return path }
        guard parts[1].hasPrefix("versionId="), let version = URLPath.decoded(parts[1].dropFirst("versionId=".count))
        else { throw .malformed("the copy's source is malformed") }
        return path + "?versionId=" + PercentEncoding.encode(Bytes(version.utf8))
    }

    private static func payloadHash(of head: RequestHead) throws(Refusal) -> String {
        guard let hash = head["x-amz-content-sha256"] else { return Hex.encode(Hash.sha256([])) }
        let isDigest = hash.utf8.count == 64 && hash.utf8.allSatisfy(\.isASCIIHexDigit)
        guard isDigest || hash == "UNSIGNED-PAYLOAD" || hash == "STREAMING-UNSIGNED-PAYLOAD-TRAILER" else {
            throw Refusal(501, "an upload that signs each chunk cannot be signed again; turn off chunked encoding")
        }
        return hash
    }

    private func isSignedWithStandIn(_ head: RequestHead, _ request: S3Request, payload: String) -> Bool {
        guard let claim = SignatureClaim(head), claim.accessKeyId == standInID else { return false }
        let fields = [("accessKeyId", standInID), ("secretAccessKey", standInSecret), ("region", claim.region)]
        guard let standIn = CredentialSet(Content(kind: .s3, fields: fields.map { Field($0, Bytes($1.utf8)) })),
            let signer = try? SigV4(standIn)
        else { return false }
        var signed = HTTPRequest(request.method, bucket.endpoint, path: head.path)
        signed.query = request.query
        signed.headers = claim.headerNames.map { ($0, head[$0] ?? "") }
        return signer.signature(of: signed, payload: payload, at: claim.time) == claim.signature
    }
}

/// What a client's `Authorization` header says of its signature.
private struct SignatureClaim {
    let accessKeyId: String
    let region: String
    let headerNames: [String]
    let signature: String
    let time: Timestamp

    init?(_ head: RequestHead) {
        let words = (head["authorization"] ?? "").utf8.split { " ,=".utf8.contains($0) }
            .map { String(decoding: $0, as: UTF8.self) }
        guard words.count == 7, words[0] == "AWS4-HMAC-SHA256",
            [words[1], words[3], words[5]] == ["Credential", "SignedHeaders", "Signature"],
            case let credential = words[2].split(separator: "/"), credential.count == 5,
            var stamp = head["x-amz-date"].map({ Bytes($0.utf8) }), stamp.count == 16
        else { return nil }
        for (index, mark) in [(13, ":"), (11, ":"), (6, "-"), (4, "-")] {
            stamp.insert(contentsOf: mark.utf8, at: index)
        }
        guard let time = Timestamp(iso: String(decoding: stamp, as: UTF8.self)) else { return nil }
        (accessKeyId, region, signature, self.time) = (String(credential[0]), String(credential[2]), words[6], time)
        headerNames = words[4].split(separator: ";").map(String.init)
    }
}
