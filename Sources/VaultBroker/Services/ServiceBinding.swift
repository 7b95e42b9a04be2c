import VaultEnvironment
import VaultRemote
import VaultText

package enum KnownService: String, CaseIterable, Sendable {
    case openai, anthropic, cloudflare, github, npm

    /// The first is the one that a base URL stands for.
    fileprivate var addresses: [(url: String, header: CredentialHeader)] {
        switch self {
        case .openai: [("api.openai.com/v1", .bearer)]
        case .anthropic: [("api.anthropic.com", CredentialHeader(name: "x-api-key", scheme: nil))]
        case .cloudflare: [("api.cloudflare.com/client/v4", .bearer)]
        case .npm: [("registry.npmjs.org", .bearer)]
        case .github:
            [
                ("api.github.com", .bearer), ("uploads.github.com", .bearer),
                ("github.com", CredentialHeader(name: "authorization", scheme: "Basic", user: "x-access-token")),
            ]
        }
    }

    fileprivate var urlVariables: [String] {
        switch self {
        case .openai: ["OPENAI_BASE_URL"]
        case .anthropic: ["ANTHROPIC_BASE_URL"]
        case .cloudflare: ["CLOUDFLARE_BASE_URL", "CLOUDFLARE_API_BASE_URL"]
        case .github: ["GITHUB_API_URL"]
        case .npm: ["npm_config_registry"]
        }
    }
}

/// Where a secret may go. It is stored as one field of the secret's entry, so it is signed and protected with it.
package struct ServiceBinding: Sendable {
    package enum Fault: Error, Equatable, Sendable {
        case unknownService, malformedURL, unencrypted, noURLVariable, badURLVariable, badHeader
    }

    struct Address: Sendable {
        let endpoint: Endpoint
        let header: CredentialHeader
    }

    /// As the field holds it: `NAME|URL[ url-var=VAR][ header=HEADER]`.
    package let text: String
    package let known: KnownService?
    /// The variables through which clients are sent to the broker.
    package let urlVariables: [String]
    /// Never empty.
    let addresses: [Address]

    package var endpoint: Endpoint { addresses[0].endpoint }

    package init(service: String, urlVariable: String?, header: String?) throws(Fault) {
        known = KnownService(rawValue: service)
        let chosen = header.flatMap(CredentialHeader.init)
        guard header == nil || chosen != nil else { throw .badHeader }
        guard known != nil || service.lowercased().hasPrefix("https://") || service.lowercased().hasPrefix("http://")
        else { throw .unknownService }
        addresses = try (known?.addresses ?? [(service, .bearer)]).map { url, usual throws(Fault) in
            guard url.isHeaderWord, let endpoint = try? Endpoint(url), !URLPath.mayClimb(endpoint.basePath) else {
                throw .malformedURL
            }
            guard !endpoint.isExposed else { throw .unencrypted }
            return Address(endpoint: endpoint, header: chosen ?? usual)
        }
        if let urlVariable, !VariableName.isValid(urlVariable) || VariableName.isReserved(urlVariable) {
            throw .badURLVariable
        }
        urlVariables = (known?.urlVariables ?? []) + (urlVariable.map { [$0] } ?? [])
        guard !urlVariables.isEmpty else { throw .noURLVariable }
        text = service + (urlVariable.map { " url-var=" + $0 } ?? "") + (header.map { " header=" + $0.trimmed } ?? "")
    }

    package init(text: String) throws(Fault) {
        var rest = Bytes(text.utf8)[...]
        func takeLast(_ key: String) -> String? {
            guard let found = rest.firstRange(of: " \(key)=".utf8) else { return nil }
            defer { rest = rest[..<found.lowerBound] }
            return String(decoding: rest[found.upperBound...], as: UTF8.self)
        }
        let header = takeLast("header")
        let urlVariable = takeLast("url-var")
        try self.init(service: String(decoding: rest, as: UTF8.self), urlVariable: urlVariable, header: header)
    }
}
