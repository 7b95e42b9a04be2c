/// `s3://BUCKET/KEY`. As in the aws CLI, the key is taken literally and is not percent-decoded.
package struct ObjectLocation: Equatable, Sendable, CustomStringConvertible {
    private static let scheme = "s3://"

    package let bucket: String
    package let key: String

    package init(_ text: String) throws(RemoteError) {
        let slash = UInt8(ascii: "/")
        let parts = text.utf8.dropFirst(Self.scheme.utf8.count).split(
            separator: slash, omittingEmptySubsequences: false
        )
        .map { String(decoding: $0, as: UTF8.self) }
        // Stores and proxies disagree on what an empty or dotted part of a path means.
        guard text.utf8.starts(with: Self.scheme.utf8), parts.count >= 2,
            parts.allSatisfy({ !$0.isEmpty && $0 != "." && $0 != ".." }),
            text.unicodeScalars.allSatisfy({ $0.value >= 0x20 && !(0x7f..<0xa0).contains($0.value) })
        else { throw .unusable(.location) }
        (bucket, key) = (parts[0], parts.dropFirst().joined(separator: "/"))
        guard Bucket.isName(bucket) else { throw .unusable(.bucket) }
        guard key.utf8.count <= 1024 else { throw .unusable(.objectKey) }
    }

    package var description: String { "\(Self.scheme)\(bucket)/\(key)" }
}
