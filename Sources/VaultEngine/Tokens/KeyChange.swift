import VaultCore
import VaultCrypto
import VaultText

/// One new token, and the entries that are to get its key.
struct KeyChange: Sendable {
    let places: [(name: EntryName, scope: Scope)]
    /// The set that the new key is tried in: the present one, or the one to be made.
    let model: Content
    /// Nil where a set is being made.
    let oldID: String?
    let keepsTokenValue: Bool
    /// All that was asked for. A waiting key that was made for something else is not used.
    let purpose: String
    /// Asks the API what the new token is to be. It changes nothing.
    let request: @Sendable (TokenAPI) throws -> (request: TokenRequest, home: TokenHome)

    var names: [EntryName] { Set(places.map(\.name)).sorted() }

    /// A key that was stored before a member left is known to them, and must not become the current one after.
    func basis(in store: Store) -> String {
        Token.fingerprint(of: store.shared.recipients.roster.head.bytes + purpose.utf8)
    }

    /// Refuses an entry that is no longer what the change was planned for.
    func requireUnchanged(_ content: Content) throws(TokenError) {
        let isAsPlanned =
            oldID == nil ? content.fields.allSatisfy(\.isBookkeeping) : content.text("accessKeyId") == oldID
        guard isAsPlanned else { throw .overtaken }
    }
}

extension TokenLedger.NextKey {
    func applied(to content: Content) -> Content {
        var content = content
        content["accessKeyId"] = Bytes(id.utf8)
        content["secretAccessKey"] = Bytes(secret.utf8)
        return content
    }

    /// Makes this the entry's key, and puts the one that it had in line for `revoke`.
    func promote(in content: inout Content, _ ledger: inout TokenLedger) {
        if let oldID = content.text("accessKeyId"), let oldSecret = content["secretAccessKey"],
            Token.isIdentifier(oldID)
        {
            ledger.replaced[oldID] = TokenLedger.Replaced(home: home, fingerprint: Token.fingerprint(of: oldSecret))
        }
        if let value, content.holdsTokenValue { content["apiToken"] = Bytes(value.utf8) }
        content = applied(to: content)
        content.metadata.expires = expires ?? content.metadata.expires
        ledger.next = nil
    }
}

extension Content {
    /// Whether the set's `apiToken` is the very token that its key comes from.
    var holdsTokenValue: Bool {
        guard let value = text("apiToken"), let secret = text("secretAccessKey") else { return false }
        return Token.secret(of: Bytes(value.trimmed.utf8)).elementsEqual(secret.lowercased().utf8)
    }
}
