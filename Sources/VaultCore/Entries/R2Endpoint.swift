import VaultText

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

    /// Reads `[https://][BUCKET.]ACCOUNT[.JURISDICTION].r2.cloudflarestorage.com[/BUCKET]`.
    package init?(url: String) {
        // Most callers hold a bare account id.
        guard url.utf8.contains(UInt8(ascii: ".")), case let address = WebAddress(url),
            address.host.hasSuffix("." + Self.domain)
        else { return nil }
        var labels = address.host.dropLast(Self.domain.count + 1).split(separator: ".").map(String.init)
        let jurisdiction =
            labels.count > 1 && labels.last.map(Self.jurisdictions.contains) == true ? labels.popLast() : nil
        guard let account = labels.popLast(), labels.isEmpty || (labels.count == 1 && account.count == 32) else {
            return nil
        }
        self.init(accountId: account, jurisdiction: jurisdiction)
        bucketName = labels.first ?? address.path.first.map { $0.prefix { $0 != "?" && $0 != "#" }.lowercased() }
    }

    package var url: String { "https://\(accountId).\(jurisdiction.map { $0 + "." } ?? "")\(Self.domain)" }
}

/// The parts of an address as people paste it, with or without its scheme.
struct WebAddress {
    /// In lower case, with any port but that of https.
    let host: String
    let path: [String]

    init(_ url: String) {
        var parts = url.trimmed.utf8.split(separator: .slash).map { String(decoding: $0, as: UTF8.self) }[...]
        if parts.first?.utf8.last == .colon { parts.removeFirst() }
        let authority = parts.popFirst()?.lowercased() ?? ""
        host = authority.hasSuffix(":443") ? String(authority.dropLast(4)) : authority
        path = Array(parts)
    }
}
