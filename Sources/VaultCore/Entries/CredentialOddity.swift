import VaultText

/// Something about a set that R2 would probably refuse. It earns a warning, never a refusal: the shapes are
/// Cloudflare's to change.
package enum CredentialOddity: Equatable, Sendable, CustomStringConvertible {
    case accountId, accessKeyId, secretAccessKey, swappedKeys, apiTokenAsSecret, accountIdAsKeyId, bucketName
    case jurisdiction, publicEndpoint, otherAccount, otherBucket

    package var description: String {
        switch self {
        case .accountId: "accountId is not 32 hex digits"
        case .accessKeyId: "accessKeyId is not 32 hex digits"
        case .secretAccessKey: "secretAccessKey is not 64 hex digits"
        case .swappedKeys: "accessKeyId and secretAccessKey look swapped"
        case .apiTokenAsSecret: "secretAccessKey looks like an API token; R2 expects the token's SHA-256"
        case .accountIdAsKeyId: "accessKeyId is the same as accountId"
        case .bucketName: "bucketName is not 3 to 63 of a-z, 0-9 and inner dashes"
        case .jurisdiction: "jurisdiction is not eu, fedramp or us"
        case .publicEndpoint: "endpoint is the bucket's public address, which takes no S3 request"
        case .otherAccount: "endpoint names another account than accountId"
        case .otherBucket: "endpoint names another bucket than bucketName, which is the one that is used"
        }
    }
}

extension CredentialSet {
    package var oddities: [CredentialOddity] {
        var found: [CredentialOddity] = hasPublicEndpoint ? [.publicEndpoint] : []
        if let named = pasted?.bucketName, named != bucketName { found.append(.otherBucket) }
        guard content.kind == .r2 else { return found }
        if let pasted, pasted.accountId != accountId?.lowercased() { found.append(.otherAccount) }
        let keyId = Bytes(accessKeyId.utf8)
        if !Self.isHex(Bytes((accountId ?? "").utf8), count: 32) { found.append(.accountId) }
        if Self.isHex(keyId, count: 64), Self.isHex(secretAccessKey, count: 32) {
            found.append(.swappedKeys)
        } else {
            if !Self.isHex(keyId, count: 32) { found.append(.accessKeyId) }
            if !Self.isHex(secretAccessKey, count: 64) {
                found.append(Self.looksLikeAPIToken(secretAccessKey) ? .apiTokenAsSecret : .secretAccessKey)
            }
        }
        if accountId == accessKeyId { found.append(.accountIdAsKeyId) }
        if let bucketName, !Self.isBucketName(bucketName) { found.append(.bucketName) }
        if let jurisdiction, !R2Endpoint.jurisdictions.contains(jurisdiction.lowercased()) {
            found.append(.jurisdiction)
        }
        return found
    }

    package static func isHex(_ bytes: Bytes, count: Int) -> Bool {
        bytes.count == count && bytes.allSatisfy(\.isASCIIHexDigit)
    }

    package static func looksLikeAPIToken(_ bytes: Bytes) -> Bool {
        if bytes.starts(with: "cfut_".utf8) || bytes.starts(with: "cfat_".utf8) { return true }
        return bytes.count == 40
            && bytes.allSatisfy { $0.isASCIIAlphanumeric || $0 == UInt8(ascii: "-") || $0 == UInt8(ascii: "_") }
    }

    private static func isBucketName(_ name: String) -> Bool {
        let bytes = name.utf8
        let dash = UInt8(ascii: "-")
        return bytes.count >= 3 && bytes.count <= 63 && bytes.first != dash && bytes.last != dash
            && bytes.allSatisfy { $0.isASCIIDigit || $0.isASCIILowercase || $0 == dash }
    }
}
