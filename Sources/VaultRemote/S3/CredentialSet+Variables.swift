import VaultCore
import VaultSystem
import VaultText

extension CredentialSet {
    /// The set that the `AWS_*` variables describe, in the aws CLI's order of precedence. Nil without both keys.
    package init?(variables: Variables) {
        let sources = [
            ("accessKeyId", ["AWS_ACCESS_KEY_ID"]), ("secretAccessKey", ["AWS_SECRET_ACCESS_KEY"]),
            ("sessionToken", ["AWS_SESSION_TOKEN"]), ("endpoint", ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"]),
            ("region", ["AWS_REGION", "AWS_DEFAULT_REGION"]),
        ]
        var content = Content(kind: .s3)
        for (field, names) in sources {
            content[field] = names.compactMap { variables[$0] }.first.map { Bytes($0.trimmed.utf8) }
        }
        guard Kind.s3.requiredFields.allSatisfy({ content[$0] != nil }) else { return nil }
        self.init(content)
    }
}
