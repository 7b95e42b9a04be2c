import VaultRemote

/// What becomes of a client's header on its way to a store.
enum S3Header {
    case signed, unsigned, dropped
    /// It can open an object to others, lock it, or do what we do not know.
    case administration
    /// It lets MinIO touch other keys than the one in the path.
    case refused

    init(_ header: HTTPField) {
        switch header.name {
        case "x-amz-date", "x-amz-content-sha256", "x-amz-security-token", "x-amz-user-agent", "x-amz-te":
            self = .dropped
        case "content-type", "content-md5", "x-amz-storage-class", "x-amz-tagging", "x-amz-tagging-directive",
            "x-amz-metadata-directive", "x-amz-sdk-checksum-algorithm", "x-amz-trailer", "x-amz-decoded-content-length",
            "x-amz-request-payer", "x-amz-expected-bucket-owner", "x-amz-source-expected-bucket-owner",
            "x-amz-object-attributes", "x-amz-optional-object-attributes", "x-amz-max-parts",
            "x-amz-part-number-marker", "x-amz-mp-object-size", "x-amz-api-version":
            self = .signed
        case "content-encoding", "content-disposition", "content-language", "cache-control", "expires", "range",
            "if-match", "if-none-match", "if-modified-since", "if-unmodified-since", "if-range", "user-agent":
            self = .unsigned
        case "x-amz-acl":
            self = ["", "private", "bucket-owner-full-control"].contains(header.value) ? .signed : .administration
        case let name where name.hasPrefix("x-minio-") || name.contains("snowball") || name == "x-amz-rename-source":
            self = .refused
        case let name where Self.signedFamilies.contains(where: name.hasPrefix): self = .signed
        case let name: self = name.hasPrefix("x-amz-") ? .administration : .dropped
        }
    }

    private static let signedFamilies: [String] = [
        "x-amz-meta-", "x-amz-checksum-", "x-amz-copy-source", "x-amz-server-side-encryption", "x-amz-if-match-",
    ]
}
