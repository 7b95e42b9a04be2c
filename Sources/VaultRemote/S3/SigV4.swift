import VaultCore
import VaultCrypto
import VaultText

/// AWS Signature Version 4, as S3 uses it: the path is encoded once and never normalised.
package struct SigV4: Sendable, CustomReflectable {
    private static let algorithm = "AWS4-HMAC-SHA256"

    private let accessKeyId: String
    private let secret: Bytes
    private let sessionToken: String?
    private let region: String

    package init(_ set: CredentialSet) throws(RemoteError) {
        (accessKeyId, secret, sessionToken, region) = (
            set.accessKeyId, set.secretAccessKey, set.sessionToken, set.region
        )
        guard accessKeyId.isHeaderWord else { throw .unusable(.field("accessKeyId")) }
        guard !secret.isEmpty else { throw .unusable(.field("secretAccessKey")) }
        guard sessionToken?.isHeaderWord != false else { throw .unusable(.field("sessionToken")) }
        guard Endpoint.isLabel(region.utf8) else { throw .unusable(.region) }
    }

    /// The request with an `authorization` header that covers its other headers and its body.
    package func signed(_ request: HTTPRequest, at time: Timestamp) -> HTTPRequest {
        signed(request, payload: Hex.encode(Hash.sha256(request.body)), at: time)
    }

    /// For a body that is sent apart. `payload` is its hash, or a word that stands for one.
    func signed(_ request: HTTPRequest, payload: String, at time: Timestamp) -> HTTPRequest {
        var request = request
        request.headers += [
            ("host", request.endpoint.authority), ("x-amz-content-sha256", payload), ("x-amz-date", Self.stamp(time)),
        ]
        if let sessionToken { request.headers.append(("x-amz-security-token", sessionToken)) }
        request.headers.sort { $0.name < $1.name }
        let parts = [
            "Credential=" + credential(at: time), "SignedHeaders=" + Self.headerNames(request),
            "Signature=" + signature(of: request, payload: payload, at: time),
        ]
        request.headers.append(("authorization", Self.algorithm + " " + parts.joined(separator: ",")))
        return request
    }

    /// A URL with which anyone can make the request, with any body, for `seconds` from `time`.
    package func presigned(_ request: HTTPRequest, seconds: Int64, at time: Timestamp) throws(RemoteError) -> String {
        try Lifetime.check(seconds)
        var request = request
        request.headers = [("host", request.endpoint.authority)]
        request.query += [
            ("X-Amz-Algorithm", Self.algorithm), ("X-Amz-Credential", credential(at: time)),
            ("X-Amz-Date", Self.stamp(time)), ("X-Amz-Expires", String(seconds)), ("X-Amz-SignedHeaders", "host"),
        ]
        if let sessionToken { request.query.append(("X-Amz-Security-Token", sessionToken)) }
        return request.url + "&X-Amz-Signature=" + signature(of: request, payload: "UNSIGNED-PAYLOAD", at: time)
    }

    package var customMirror: Mirror { Mirror(self, children: []) }

    /// Over all the headers of `request`, in their order.
    package func signature(of request: HTTPRequest, payload: String, at time: Timestamp) -> String {
        let headers = request.headers.map { name, value in
            let words = value.utf8.split(whereSeparator: \.isASCIISpace).joined(separator: [.space])
            return "\(name):\(String(decoding: Bytes(words), as: UTF8.self))\n"
        }.joined()
        let canonical = [
            request.method.rawValue, request.path, request.queryText, headers, Self.headerNames(request), payload,
        ]
        let digest = Hex.encode(Hash.sha256(Bytes(canonical.joined(separator: "\n").utf8)))
        let scope = scope(at: time)
        let statement = [Self.algorithm, Self.stamp(time), scope.joined(separator: "/"), digest].joined(separator: "\n")
        let key = scope.reduce(Bytes("AWS4".utf8) + secret) { Hash.hmacSHA256(Bytes($1.utf8), key: $0) }
        return Hex.encode(Hash.hmacSHA256(Bytes(statement.utf8), key: key))
    }

    private func scope(at time: Timestamp) -> [String] {
        [String(Self.stamp(time).prefix(8)), region, "s3", "aws4_request"]
    }

    private func credential(at time: Timestamp) -> String { ([accessKeyId] + scope(at: time)).joined(separator: "/") }

    private static func headerNames(_ request: HTTPRequest) -> String {
        request.headers.map(\.name).joined(separator: ";")
    }

    /// As `20130524T000000Z`.
    private static func stamp(_ time: Timestamp) -> String { time.iso.filter { $0 != "-" && $0 != ":" } }
}

/// How long a presigned URL or a temporary credential lasts, in seconds.
package enum Lifetime {
    package static let standard: Int64 = 3600
    package static let longest: Int64 = 604_800

    package static func check(_ seconds: Int64) throws(RemoteError) {
        guard seconds >= 1, seconds <= longest else { throw .unusable(.lifetime) }
    }
}
