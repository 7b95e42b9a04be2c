import VaultCore
import VaultRemote
import VaultSystem
import VaultText

extension TokenHolder {
    /// An id is no secret, and any writer can put one into a set. So before a token gets a successor, R2 itself must
    /// accept the set's secret. The set's own endpoint is the writer's word too, and is not asked.
    func requireProofOfKey(api: TokenAPI, variables: Variables) throws {
        let set = try contentAtR2(api: api)
        guard let refusal = set.refusal(variables: variables) else { return }
        if refusal == .wrongSecret || refusal == .unknownKey { throw TokenError.keyNotProven }
        guard refusal.provesKeyIsKnown else { throw refusal }
        // "Access denied" proves the secret only if the store checks signatures first. A wrong secret shows whether it
        // does.
        var forged = set
        forged["secretAccessKey"] = Token.secret(of: set["secretAccessKey"] ?? [])
        guard [.wrongSecret, .unknownKey].contains(forged.refusal(variables: variables)) else {
            throw TokenError.keyNotProven
        }
    }

    /// Whether the store no longer knows the token `id`. Without its `secret`, a live one is told of a wrong secret.
    func storeHasForgotten(_ id: String, secret: Bytes?, variables: Variables) -> Bool {
        content(withKey: id, secret: secret).refusal(variables: variables) == .unknownKey
    }

    func content(withKey id: String, secret: Bytes?) -> Content {
        var set = content
        set["accessKeyId"] = Bytes(id.utf8)
        if let secret { set["secretAccessKey"] = secret }
        return set
    }

    /// The set with R2's own endpoint. Where the user has put a stand-in in the API's place, the store on its host is R2.
    private func contentAtR2(api: TokenAPI) throws(TokenError) -> Content {
        let set = CredentialSet(content)
        let stored = set?.endpoint.flatMap { try? Endpoint($0) }
        if let standIn = api.standInHost, stored?.host == standIn { return content }
        let named = set?.endpoint.flatMap(R2Endpoint.init(url:))
        guard named != nil || api.standInHost == nil, let account,
            let endpoint = R2Endpoint(accountId: account, jurisdiction: named?.jurisdiction ?? set?.jurisdiction)
        else { throw .keyNotProven }
        var result = content
        result["endpoint"] = Bytes(endpoint.url.utf8)
        return result
    }
}
