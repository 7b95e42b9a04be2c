import VaultCore
import VaultText

extension CredentialSet {
    /// Inherited from an earlier login, each of these sends a client elsewhere or makes it fail.
    private static var staleVariables: [String] {
        [
            "AWS_SECURITY_TOKEN", "AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_CREDENTIAL_EXPIRATION",
            "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS",
        ]
    }

    /// What the AWS tools, rclone's remote `r2:` and scripts read. What this set lacks is cleared, so that nothing of
    /// another set is mixed in.
    func variables(of entry: EntryName) throws(EnvironmentError) -> [Variable] {
        // Without an endpoint, clients would send their requests to AWS.
        guard !lacksEndpoint else { throw .noEndpoint(entry) }
        var variables: [Variable] = []
        func give(_ value: Bytes?, isSecret: Bool, as names: [String]) {
            variables += names.map { Variable($0, value, origin: entry.text, isSecret: isSecret) }
        }
        func give(_ text: String?, isSecret: Bool = false, as names: String...) {
            give(text.map { Bytes($0.utf8) }, isSecret: isSecret, as: names)
        }
        give(accessKeyId, isSecret: true, as: "AWS_ACCESS_KEY_ID", "RCLONE_CONFIG_R2_ACCESS_KEY_ID", "R2_ACCESS_KEY_ID")
        give(
            secretAccessKey, isSecret: true,
            as: ["AWS_SECRET_ACCESS_KEY", "RCLONE_CONFIG_R2_SECRET_ACCESS_KEY", "R2_SECRET_ACCESS_KEY"])
        give(sessionToken, isSecret: true, as: "AWS_SESSION_TOKEN", "RCLONE_CONFIG_R2_SESSION_TOKEN")
        give(
            endpoint.map(Self.withScheme), as: "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "RCLONE_CONFIG_R2_ENDPOINT",
            "R2_ENDPOINT")
        give(region, as: "AWS_REGION", "AWS_DEFAULT_REGION", "RCLONE_CONFIG_R2_REGION")
        give(accountId, as: "R2_ACCOUNT_ID", "CLOUDFLARE_ACCOUNT_ID")
        give(bucketName, as: "R2_BUCKET")
        give("s3", as: "RCLONE_CONFIG_R2_TYPE")
        // Never cleared, since a user may set these around us.
        let settings = content.fields.filter { RcloneSetting.isPassedOn($0.name) && !$0.value.isEmpty }
        for setting in settings {
            let name = "RCLONE_CONFIG_R2_" + setting.name.uppercased()
            give(setting.value, isSecret: RcloneSetting.isSecret(setting.name), as: [name])
        }
        if !settings.contains(where: { $0.name == "provider" }) {
            give(
                content.kind == .r2 ? "Cloudflare" : endpoint == nil ? "AWS" : "Other", as: "RCLONE_CONFIG_R2_PROVIDER")
        }
        if !settings.contains(where: { $0.name == "no_check_bucket" }) {
            give("true", as: "RCLONE_CONFIG_R2_NO_CHECK_BUCKET")
        }
        give(nil, isSecret: false, as: Self.staleVariables)
        // Never cleared: Wrangler's token is usually kept apart from the set.
        if let token = content.field("apiToken"), !token.value.isEmpty, !token.isLiteral {
            give(token.value, isSecret: true, as: ["CLOUDFLARE_API_TOKEN"])
        }
        return variables
    }

    /// rclone takes a bare host for https, and AWS's libraries refuse it.
    private static func withScheme(_ endpoint: String) -> String {
        let start = endpoint.utf8.prefix(8).map(\.asciiLowercased)
        return start.starts(with: "https://".utf8) || start.starts(with: "http://".utf8)
            ? endpoint : "https://" + endpoint
    }
}
