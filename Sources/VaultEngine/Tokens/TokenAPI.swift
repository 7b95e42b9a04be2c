import VaultCore
import VaultMigration
import VaultRemote
import VaultSystem
import VaultText

/// Cloudflare's API for tokens. The managing token goes to this one address, which never comes from the vault.
package struct TokenAPI: Sendable, CustomReflectable {
    /// The variable or, failing that, the entry that holds the managing token where none is named.
    package static let defaultSource = "CLOUDFLARE_API_TOKEN"
    private static let attempts = 7
    private static let pageSize = 50
    private static let mostPages = 1000

    private let endpoint: Endpoint
    private let token: String
    private let transport: Curl
    private let backoff = Backoff(longestMilliseconds: 60_000)

    package init(using reference: String?, in store: Store) throws {
        let variables = store.setup.variables
        let address = variables["CLOUDFLARE_API_BASE_URL"] ?? "https://api.cloudflare.com/client/v4"
        guard let endpoint = try? Endpoint(address) else { throw TokenError.badAddress }
        guard !endpoint.isExposed else { throw TokenError.exposedAddress }
        self.endpoint = endpoint
        transport = Curl(variables: variables)
        token = try Self.managingToken(reference, in: store).trimmed
        guard token.isHeaderWord else { throw TokenError.badManagingToken }
    }

    private static func managingToken(_ reference: String?, in store: Store) throws -> String {
        if reference == nil, let given = store.setup.variables[defaultSource] { return given }
        do {
            return String(decoding: try store.value(of: reference ?? defaultSource), as: UTF8.self)
        } catch let error as VaultError {
            switch error {
            case .noEntry where reference == nil, .outsideGrants where reference == nil:
                throw TokenError.noManagingToken
            // The usual message would repeat the token.
            case .noEntry where CredentialSet.looksLikeAPIToken(Bytes((reference ?? "").utf8)),
                .outsideGrants where CredentialSet.looksLikeAPIToken(Bytes((reference ?? "").utf8)):
                throw TokenError.managingTokenAsReference
            default: throw error
            }
        }
    }

    package var customMirror: Mirror { Mirror(self, children: []) }

    var fingerprint: String { Token.fingerprint(of: Bytes(token.utf8)) }

    /// Nil where the API is Cloudflare's own.
    var standInHost: String? { endpoint.host == "api.cloudflare.com" ? nil : endpoint.host }

    /// Nil if `home` has no such token.
    func token(_ id: String, in home: TokenHome) throws -> Token? {
        do { return try Token(result(of: send(.get, home.path + "/" + id))) } catch TokenError.refused(404, _) {
            return nil
        }
    }

    /// A set does not say whether its token is the account's or a user's.
    func locate(_ id: String, account: String) throws -> (token: Token, home: TokenHome) {
        var refusals: [TokenError] = []
        for home in [TokenHome.account(account), .user] {
            do {
                if let token = try token(id, in: home) { return (token, home) }
            } catch TokenError.notAllowed(let code) { refusals.append(.notAllowed(code: code)) }
        }
        throw refusals.count == 2 ? refusals[0] : .unknownToken
    }

    func tokens(in home: TokenHome) throws -> [Token] {
        var tokens: [Token] = []
        for page in 1...Self.mostPages {
            let query = [("include_expired", "true"), ("page", String(page)), ("per_page", String(Self.pageSize))]
            let reply = try send(.get, home.path, query: query)
            let records = reply.items("result")
            tokens += try records.map(Token.init)
            if records.isEmpty || page >= reply["result_info"]?["total_pages"]?.integer ?? .max { return tokens }
        }
        throw TokenError.notTheAPI
    }

    /// The ids of the groups with these names, and where the managing token may make tokens: the account if it can.
    func permissionGroups(_ names: [String], account: String) throws -> (ids: [String], home: TokenHome) {
        var home = TokenHome.account(account)
        let reply: JSONValue
        do { reply = try send(.get, home.path + "/permission_groups") } catch TokenError.notAllowed {
            home = .user
            reply = try send(.get, home.path + "/permission_groups")
        }
        let groups = reply.items("result")
        let ids = try names.map { name in
            guard let id = groups.first(where: { $0["name"]?.string == name })?["id"]?.string else {
                throw TokenError.noPermissionGroup(name)
            }
            return id
        }
        return (ids, home)
    }

    /// Throws `answerLost` unless it is certain whether a token was made.
    func create(_ request: TokenRequest, in home: TokenHome, attempt: String) throws -> (id: String, value: Bytes) {
        do {
            let token = try Token(result(of: send(.post, home.path, body: request.body(attempt: attempt))))
            guard let value = token.value, String(decoding: value, as: UTF8.self).isHeaderWord else {
                throw TokenError.notTheAPI
            }
            return (token.id, value)
        } catch {
            throw Self.provesNothingWasDone(error) ? error : TokenError.answerLost
        }
    }

    /// Returns false where the API knows no such token: it is gone already, or hidden from the managing token.
    @discardableResult
    func delete(_ id: String, in home: TokenHome) throws -> Bool {
        do { _ = try send(.delete, home.path + "/" + id) } catch TokenError.refused(404, _) { return false }
        return true
    }

    private static func provesNothingWasDone(_ error: any Error) -> Bool {
        switch error {
        case TokenError.notAllowed, TokenError.throttled, TokenError.refused(400..<500, _), RemoteError.noCurl: true
        case RemoteError.unreachable(_, let fault):
            [.unknownHost, .proxy, .proxyLogin, .noConnection, .handshake, .certificate].contains(fault)
        default: false
        }
    }

    private func result(of reply: JSONValue) throws(TokenError) -> JSONValue {
        guard let result = reply["result"] else { throw .notTheAPI }
        return result
    }

    /// A POST is sent again only after a 429, which says that nothing was done.
    private func send(_ method: HTTPMethod, _ path: String, query: [HTTPField] = [], body: JSON? = nil) throws
        -> JSONValue
    {
        var request = HTTPRequest(method, endpoint, path: endpoint.basePath + path)
        request.query = query
        request.headers = [("authorization", "Bearer " + token), ("accept", "application/json")]
        request.replyLimit = 16 << 20
        if let body {
            request.headers.append(("content-type", "application/json"))
            request.body = body.compact
        }
        for attempt in 1..<Self.attempts {
            do {
                let response = try transport.send(request)
                guard response.status == 429 || (response.status >= 500 && method != .post) else {
                    return try Self.envelope(of: response)
                }
                backoff.wait(after: attempt, askedSeconds: response.retrySeconds)
            } catch RemoteError.unreachable(_, .interrupted) where method != .post {
                backoff.wait(after: attempt)
            }
        }
        return try Self.envelope(of: transport.send(request))
    }

    static func envelope(of response: HTTPResponse) throws(TokenError) -> JSONValue {
        guard response.status != 429 else { throw .throttled }
        guard let reply = try? JSONValue.strict(response.body), let success = reply["success"] else {
            throw response.status >= 500 ? .refused(status: response.status, code: nil) : .notTheAPI
        }
        let code = reply.items("errors").first?["code"]?.integer
        switch (response.status, code) {
        case (200..<300, _) where success.compactText.elementsEqual("true".utf8): return reply
        // 1001 is for a token that may not make this token, and 6003 for one that is malformed.
        case (401, _), (403, _), (400, 1001), (400, 6003): throw .notAllowed(code: code)
        default: throw .refused(status: response.status, code: code)
        }
    }
}
