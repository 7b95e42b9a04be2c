import VaultCore

/// Why a token could not be made, replaced or deleted. No case holds a token, or any of the API's text but its code.
package enum TokenError: Error, Equatable, Sendable, CustomStringConvertible {
    case noManagingToken
    case badManagingToken
    case managingTokenAsReference
    case badAddress
    case exposedAddress

    case notTheAPI
    case notAllowed(code: Int?)
    case throttled
    case refused(status: Int, code: Int?)
    /// A token may have been made, though its secret never arrived.
    case answerLost

    case notRotatable
    case secretsDiffer
    case badAccount
    case wholeAccountScope
    case pastExpiry
    case unknownToken
    /// R2 did not show that the set holds the secret of the token that it names.
    case keyNotProven
    /// The API does not show a replaced token, and the store does not say that it is gone.
    case hiddenToken
    /// A set names this token as replaced, and nothing shows that the vault made it or held it.
    case outsideToken(id: String)
    case disabledToken
    case notAnR2Token
    case noPermissionGroup(String)
    case badRecord(field: String)
    /// The entry changed under the rotation.
    case overtaken
    case membersChanged
    case stillUsed(by: [EntryName])

    package var description: String {
        switch self {
        case .noManagingToken: "there is no Cloudflare token to manage tokens with"
        case .badManagingToken: "the managing token is empty or holds a character that cannot be sent"
        case .managingTokenAsReference: "--using takes the name of an entry, not a token"
        case .badAddress: "CLOUDFLARE_API_BASE_URL is not of the form https://HOST[:PORT][/PATH]"
        case .exposedAddress: "CLOUDFLARE_API_BASE_URL is plain http, which would show the managing token on the way"
        case .notTheAPI: "the address does not answer as Cloudflare's API does"
        case .notAllowed(let code): "Cloudflare does not let the managing token do this" + Self.suffix(code)
        case .throttled: "Cloudflare keeps answering that there are too many requests"
        case .refused(let status, let code): "Cloudflare answered HTTP \(status)" + Self.suffix(code)
        case .answerLost: "Cloudflare's answer to the request for a new token never arrived"
        case .notRotatable: "the entry is not an R2 set with a token of its own"
        case .secretsDiffer: "these sets have one access key id and different secrets, so one of them is wrong"
        case .badAccount: "the account id is not 32 hex digits"
        case .wholeAccountScope: "an admin scope covers the whole account, and cannot be limited to one bucket"
        case .pastExpiry: "the new token would have expired already"
        case .unknownToken: "the managing token finds no token with this set's access key id"
        case .keyNotProven: "R2 does not confirm that the set holds the secret of the token that it names"
        case .hiddenToken: "the managing token cannot see the replaced token, which may still be valid"
        case .outsideToken(let id): "the token \(id) was kept, since R2 does not confirm that the set ever held it"
        case .disabledToken: "the set's token is disabled, and a new one would not be"
        case .notAnR2Token: "the token has no R2 permission, or may itself manage tokens"
        case .noPermissionGroup(let name): "Cloudflare lists no permission group '\(name)'"
        case .badRecord(let field): "the field \(field) is not as a rotation writes it"
        case .overtaken: "another command changed the set meanwhile"
        case .membersChanged: "the members changed while the new key was waiting"
        case .stillUsed(let names):
            "the replaced token was kept, since " + names.prefix(10).map { "'\($0)'" }.joined(separator: ", ")
                + (names.count == 1 ? " still holds it" : " still hold it")
        }
    }

    private static func suffix(_ code: Int?) -> String { code.map { " (code \($0))" } ?? "" }
}
