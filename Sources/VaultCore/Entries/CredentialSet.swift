import VaultText

/// An `r2` or `s3` entry, read as what it is for. The entry keeps its fields as they came, and every use goes through
/// here, so what people paste from the dashboard or keep for AWS is put right whichever way it was stored.
package struct CredentialSet: Sendable {
    package let content: Content
    /// R2's own address, where one stands as the endpoint or in the place of the account id.
    let pasted: R2Endpoint?

    /// Nil for a plain secret, and for an entry that is still protected.
    package init?(_ content: Content) {
        guard content.kind != .secret, content.protection == nil else { return nil }
        self.content = content
        pasted =
            content.setting("endpoint").flatMap(R2Endpoint.init(url:))
            ?? content.setting("accountId").flatMap(R2Endpoint.init(url:))
    }

    package var accountId: String? { content.setting("accountId").map { R2Endpoint(url: $0)?.accountId ?? $0 } }
    package var accessKeyId: String { content.setting("accessKeyId") ?? "" }
    package var secretAccessKey: Bytes { content["secretAccessKey"] ?? [] }
    package var bucketName: String? { content.setting("bucketName") ?? pasted?.bucketName }
    package var sessionToken: String? { content.setting("sessionToken") }

    package var jurisdiction: String? {
        pasted?.jurisdiction ?? content.setting("jurisdiction").flatMap { $0.lowercased() == "default" ? nil : $0 }
    }

    /// R2 rejects the names of AWS's regions.
    package var region: String {
        content.kind == .r2 || pasted != nil ? "auto" : content.setting("region") ?? "us-east-1"
    }

    /// The stored endpoint without the bucket, else R2's for the account. Nil for an `s3` set that means AWS itself,
    /// and for a set that `lacksEndpoint`.
    package var endpoint: String? {
        let stored = content.setting("endpoint")
        if let stored, !hasPublicEndpoint, R2Endpoint(url: stored) == nil { return withoutBucket(stored) }
        guard content.kind == .r2 || stored != nil, let account = pasted?.accountId ?? accountId else { return nil }
        return R2Endpoint(accountId: account, jurisdiction: jurisdiction)?.url
    }

    /// The set is not for AWS, but says nowhere else: clients must not be left to send their requests there.
    package var lacksEndpoint: Bool { (content.kind == .r2 || hasPublicEndpoint) && endpoint == nil }

    /// A bucket's `r2.dev` address or custom domain serves its objects, and takes no S3 request.
    var hasPublicEndpoint: Bool {
        guard let host = content.setting("endpoint").map({ WebAddress($0).host }) else { return false }
        let isCustom = content.kind == .r2 && content.setting("customDomain").map { WebAddress($0).host } == host
        return host.hasSuffix(".r2.dev") || isCustom
    }

    /// For a set that is being entered. One that is stored already gets a finding in `audit` instead.
    package func requireS3Endpoint() throws(VaultError) {
        guard hasPublicEndpoint, lacksEndpoint else { return }
        let rule = "is the bucket's public address; R2's S3 endpoint is https://ACCOUNT_ID.r2.cloudflarestorage.com"
        throw .invalid(.name("the endpoint", rule: rule))
    }

    private func withoutBucket(_ url: String) -> String {
        guard let bucketName, WebAddress(url).path == [bucketName] else { return url }
        return String(url.dropLast(bucketName.count + 1 + url.reversed().prefix { $0 == "/" }.count))
    }
}

extension Content {
    /// An empty field, or a legacy `null`, counts as absent.
    fileprivate func setting(_ name: String) -> String? {
        guard let field = field(name), !field.value.isEmpty else { return nil }
        let text = String(decoding: field.value, as: UTF8.self)
        return field.isLiteral && text == "null" ? nil : text
    }
}
