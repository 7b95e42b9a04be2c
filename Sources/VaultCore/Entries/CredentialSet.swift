import VaultText

/// An `r2` or `s3` entry, read as what it is for.
package struct CredentialSet: Sendable {
    package let content: Content

    /// Nil for a plain secret, and for an entry that is still protected.
    package init?(_ content: Content) {
        guard content.kind != .secret, content.protection == nil else { return nil }
        self.content = content
    }

    package var accountId: String? { text("accountId") }
    package var accessKeyId: String { text("accessKeyId") ?? "" }
    package var secretAccessKey: Bytes { content["secretAccessKey"] ?? [] }
    package var bucketName: String? { text("bucketName") }
    package var sessionToken: String? { text("sessionToken") }
    package var jurisdiction: String? { text("jurisdiction").flatMap { $0.lowercased() == "default" ? nil : $0 } }
    package var region: String { text("region") ?? (content.kind == .r2 ? "auto" : "us-east-1") }

    /// The stored endpoint, else R2's for the account. Nil for an `s3` set that means AWS itself, and where the
    /// account id or jurisdiction cannot be part of a host name.
    package var endpoint: String? {
        if let stored = text("endpoint") { return stored }
        guard content.kind == .r2, let accountId else { return nil }
        return R2Endpoint(accountId: accountId, jurisdiction: jurisdiction)?.url
    }

    /// An empty field, or a legacy `null`, counts as absent.
    private func text(_ name: String) -> String? {
        guard let field = content.field(name), !field.value.isEmpty else { return nil }
        let text = String(decoding: field.value, as: UTF8.self)
        return field.isLiteral && text == "null" ? nil : text
    }
}

/// The address of an account's R2 storage.
package struct R2Endpoint: Equatable, Sendable {
    package static var jurisdictions: [String] { ["eu", "fedramp", "us"] }
    private static let domain = "r2.cloudflarestorage.com"

    package let accountId: String
    package let jurisdiction: String?
    /// The first part of a pasted URL's path, as the dashboard shows it.
    package private(set) var bucketName: String?

    /// Nil unless both parts are single host labels: anything else could send a request to another host.
    package init?(accountId: String, jurisdiction: String?) {
        for label in [accountId, jurisdiction ?? "none"] {
            guard !label.isEmpty, label.utf8.allSatisfy({ $0.isASCIIAlphanumeric || $0 == UInt8(ascii: "-") }) else {
                return nil
            }
        }
        self.accountId = accountId
        self.jurisdiction = jurisdiction?.lowercased()
    }

    /// Reads `[https://]ACCOUNT[.JURISDICTION].r2.cloudflarestorage.com[/BUCKET]`.
    package init?(url: String) {
        let lowered = url.trimmed.lowercased()
        let parts = lowered.dropFirst(lowered.hasPrefix("https://") ? 8 : 0).split(separator: "/")
        guard let host = parts.first, host.hasSuffix("." + Self.domain) else { return nil }
        let labels = host.dropLast(Self.domain.count + 1).split(separator: ".").map(String.init)
        guard labels.count == 1 || (labels.count == 2 && Self.jurisdictions.contains(labels[1])) else { return nil }
        self.init(accountId: labels[0], jurisdiction: labels.dropFirst().first)
        bucketName = parts.dropFirst().first.map(String.init)
    }

    package var url: String { "https://\(accountId).\(jurisdiction.map { $0 + "." } ?? "")\(Self.domain)" }
}
