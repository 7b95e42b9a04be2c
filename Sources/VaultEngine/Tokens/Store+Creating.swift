import VaultCore
import VaultRemote
import VaultText

extension Store {
    /// Makes a token for the bucket of `model`, an `r2` set that lacks only its key, and stores the set. Until the bucket
    /// accepts the key, the entry holds nothing but the record of the attempt.
    package func createSet(
        _ model: Content, at name: EntryName, in scope: Scope, access: Grant.Permission, api: TokenAPI,
        progress: KeyProgress
    ) throws {
        try requireWriting(name, in: scope)
        if try find(name, in: scope)?.entry.current()?.fields.allSatisfy(\.isBookkeeping) == false {
            throw VaultError.entryExists(name)
        }
        let groups = try access.permissionGroups()
        guard let account = model.text("accountId")?.lowercased(), Token.isIdentifier(account) else {
            throw TokenError.badAccount
        }
        // All that could refuse the set later must do so before a token exists.
        var trial = model
        trial["accessKeyId"] = Bytes(account.utf8)
        trial["secretAccessKey"] = Bytes(account.utf8)
        guard let set = CredentialSet(try trial.validated()), let bucket = try Bucket(set).name else {
            throw RemoteError.unusable(.noBucket)
        }
        let resource =
            "com.cloudflare.edge.r2.bucket.\(account)_\(set.jurisdiction?.lowercased() ?? "default")_\(bucket)"
        let change = KeyChange(
            places: [(name, scope)], model: model, oldID: nil, keepsTokenValue: false,
            purpose: "\(resource) \(access.rawValue) \(model.metadata.expires != nil)"
        ) { api in
            let (ids, home) = try api.permissionGroups(groups, account: account)
            let policy = TokenRequest.policy(
                effect: "allow", resources: .object([(resource, .string("*"))]), groups: ids)
            return (
                TokenRequest(name: "\(bucket) \(access.rawValue)", policies: [policy], expires: model.metadata.expires),
                home
            )
        }
        if let error = KeyIssuer(self, api: api).carryOut([change], progress: progress).first?.error { throw error }
    }

    package func hasUnrevokedTokens(_ name: EntryName, in scope: Scope) throws -> Bool {
        try !TokenLedger.looseEnds(in: content(name, in: scope)).isEmpty
    }
}

extension Grant.Permission {
    fileprivate func permissionGroups() throws(TokenError) -> [String] {
        let read = "Workers R2 Storage Bucket Item Read"
        switch self {
        case .objectReadOnly: return [read]
        case .objectReadWrite: return [read, "Workers R2 Storage Bucket Item Write"]
        case .adminReadOnly, .adminReadWrite: throw .wholeAccountScope
        }
    }
}
