import VaultCore
import VaultText

/// A bucket's address with the key that signs for it. Nothing here touches the network.
package struct Bucket: Sendable {
    package let endpoint: Endpoint
    /// Nil for a set that names none, which can only ask for the list of buckets.
    package let name: String?
    let signer: SigV4
    /// The bucket's place under the endpoint; empty where the host names it.
    private let root: String

    /// `name` stands in for the set's own bucket.
    package init(_ set: CredentialSet, name: String? = nil) throws(RemoteError) {
        signer = try SigV4(set)
        let name = name ?? set.bucketName
        if let name, !Self.isName(name) { throw .unusable(.bucket) }
        self.name = name
        var path = name.map { "/" + $0 } ?? ""
        if let stored = set.endpoint {
            endpoint = try Endpoint(stored)
        } else {
            guard !set.lacksEndpoint else { throw .unusable(set.content.kind == .r2 ? .account : .publicEndpoint) }
            guard set.region != "auto" else { throw .unusable(.noEndpoint) }
            var host = "s3.\(set.region).amazonaws.com" + (set.region.hasPrefix("cn-") ? ".cn" : "")
            // AWS wants the bucket in the host, but its certificate covers a single label there.
            if let name, name.utf8.allSatisfy({ $0.isASCIILowercase || $0.isASCIIDigit || $0 == UInt8(ascii: "-") }) {
                (host, path) = (name + "." + host, "")
            }
            endpoint = try Endpoint(host)
        }
        root = endpoint.basePath + path
    }

    package func presignedURL(
        _ method: HTTPMethod, key: Bytes, seconds: Int64, at time: Timestamp
    ) throws(RemoteError) -> String {
        try signer.presigned(request(method, key: key), seconds: seconds, at: time)
    }

    /// The path of an object under the endpoint or, for an empty key, that of the bucket.
    package func path(ofEncodedKey key: String) -> String { key.isEmpty && !root.isEmpty ? root : root + "/" + key }

    /// Signs a request whose body is sent apart.
    package func signed(_ request: HTTPRequest, payloadHash: String, at time: Timestamp) -> HTTPRequest {
        signer.signed(request, payload: payloadHash, at: time)
    }

    func request(_ method: HTTPMethod, key: Bytes) throws(RemoteError) -> HTTPRequest {
        guard name != nil else { throw .unusable(.noBucket) }
        guard (1...1024).contains(key.count) else { throw .unusable(.objectKey) }
        return HTTPRequest(method, endpoint, path: root + "/" + PercentEncoding.encode(key, keepingSlashes: true))
    }

    /// Lists one object, which every kind of R2 token may do; without a name, the buckets.
    var listing: HTTPRequest {
        var request = HTTPRequest(.get, endpoint, path: root.isEmpty ? "/" : root)
        if name != nil { request.query = [("list-type", "2"), ("max-keys", "1")] }
        return request
    }

    /// Wider than R2's rule, since other stores allow more; narrow enough to be one part of a path.
    static func isName(_ name: String) -> Bool {
        name.utf8.first?.isASCIIAlphanumeric == true && name.utf8.count <= 255
            && name.utf8.allSatisfy { $0.isASCIIAlphanumeric || ".-_".utf8.contains($0) }
    }
}
