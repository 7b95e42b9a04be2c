import VaultCrypto
import VaultText

/// The header in which a service takes its secret, such as `X-Api-Key` or `Authorization: Bearer`.
package struct CredentialHeader: Equatable, Sendable {
    static let bearer = CredentialHeader(name: "authorization", scheme: "Bearer")

    /// In lower case.
    let name: String
    /// The word before the secret.
    let scheme: String?
    /// For `Basic`, where the secret is the password alone.
    var user: String?

    func value(for secret: String) -> String {
        guard let scheme else { return secret }
        let login = user.map { $0 + ":" + secret } ?? secret
        // Base64 has no colon, so a login with one is not yet encoded.
        let needsEncoding = scheme.lowercased() == "basic" && login.utf8.contains(.colon)
        return scheme + " " + (needsEncoding ? Base64.encode(Bytes(login.utf8)) : login)
    }
}

extension CredentialHeader {
    /// Reads `NAME` or `NAME: SCHEME`.
    init?(_ text: String) {
        let parts = text.split(separator: ":", maxSplits: 1).map { String($0).trimmed }
        guard let first = parts.first, parts.allSatisfy({ RequestHead.isToken($0.utf8) }),
            !RequestHead.isAboutConnection(first.lowercased())
        else { return nil }
        self.init(name: first.lowercased(), scheme: parts.dropFirst().first)
    }
}
