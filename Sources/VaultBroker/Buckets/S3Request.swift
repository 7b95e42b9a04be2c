import VaultRemote
import VaultText

/// A request to a store, decoded. What is sent on is encoded again from this, so the store reads what was judged.
struct S3Request {
    let method: HTTPMethod
    let bucket: String
    /// Empty for a request about the bucket.
    let key: String
    let query: [HTTPField]

    init(_ head: RequestHead) throws(Refusal) {
        guard let method = HTTPMethod(rawValue: head.method) else { throw .forbidden("S3 has no such method") }
        self.method = method
        (bucket, key) = try Self.bucketAndKey(head.path)
        query = try (head.query ?? "").split(separator: "&").map { pair throws(Refusal) in
            let parts = String(pair.map { $0 == "+" ? " " : $0 })
                .split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            guard let name = URLPath.decoded(parts[0]), let value = URLPath.decoded(parts.dropFirst().first ?? "")
            else {
                throw .malformed("the query has a malformed escape")
            }
            return (name, value)
        }
        guard Set(query.map(\.name)).count == query.count, Set(head.headers.map(\.name)).count == head.headers.count
        else { throw .malformed("a parameter or a header is given twice") }
    }

    subscript(parameter: String) -> String? { query.first { $0.name == parameter }?.value }

    /// Reads `[/]BUCKET[/KEY]`.
    static func bucketAndKey(_ path: some StringProtocol) throws(Refusal) -> (bucket: String, key: String) {
        guard let decoded = URLPath.decoded(path) else { throw .malformed("the path has a malformed escape") }
        let parts = decoded.utf8.dropFirst(decoded.utf8.first == .slash ? 1 : 0)
            .split(separator: .slash, maxSplits: 1, omittingEmptySubsequences: false)
            .map { String(decoding: $0, as: UTF8.self) }
        return (parts[0], parts.dropFirst().first ?? "")
    }

    /// Only what is listed here counts as work on objects. All else, known or not, is administration.
    enum Operation { case object, listing, bucketProbe, batchDelete, administration }

    var operation: Operation {
        let names = Set(query.map(\.name)).subtracting(["x-id"])
        guard key.isEmpty else { return isPlainWorkOnObject(names) ? .object : .administration }
        if method == .head && names.isEmpty || method == .get && names == ["location"] { return .bucketProbe }
        if method == .post, names == ["delete"] { return .batchDelete }
        return method == .get && names.isSubset(of: Self.listingParameters) ? .listing : .administration
    }

    private func isPlainWorkOnObject(_ names: Set<String>) -> Bool {
        switch method {
        case .get, .head: names.allSatisfy { Self.readingParameters.contains($0) || $0.hasPrefix("response-") }
        case .put: names.isSubset(of: ["partNumber", "uploadId", "tagging", "versionId"])
        case .post: names == ["uploads"] || names == ["uploadId"]
        case .delete: names.isSubset(of: ["uploadId", "tagging", "versionId"])
        }
    }

    private static let readingParameters: Set<String> = [
        "versionId", "partNumber", "tagging", "attributes", "uploadId", "max-parts", "part-number-marker",
        "encoding-type",
    ]
    private static let listingParameters: Set<String> = [
        "list-type", "prefix", "delimiter", "max-keys", "marker", "continuation-token", "start-after", "encoding-type",
        "fetch-owner", "versions", "key-marker", "version-id-marker", "uploads", "upload-id-marker", "max-uploads",
    ]
}
