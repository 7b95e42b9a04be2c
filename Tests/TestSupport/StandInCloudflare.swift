import Foundation
import Synchronization
import VaultCrypto
import VaultSystem
import VaultText

/// Cloudflare's API for tokens and buckets on loopback, as its documentation and SDK describe it. Its store accepts only
/// the keys of live tokens, and a new one only after a delay.
package final class StandInCloudflare: Sendable {
    package typealias Request = LoopbackServer.Request
    package typealias Reply = LoopbackServer.Reply

    package static let managingToken = "telltale-managing-token"
    package static let accountPath = "/accounts/\(StandInStore.accountId)/tokens"
    package static let readGroup = Group(
        id: "6a018a9f2fc74eb6b293b0c548f38b39", name: "Workers R2 Storage Bucket Item Read")
    package static let writeGroup = Group(
        id: "2efd5506f9c8494dacb1fa10a3e7d5b6", name: "Workers R2 Storage Bucket Item Write")
    package static let tokensGroup = Group(id: String(repeating: "7", count: 32), name: "Account API Tokens Write")
    private static let base = "/client/v4"

    package struct Group: Codable, Equatable, Sendable {
        package let id: String
        package var name: String?
    }

    package struct Policy: Codable, Equatable, Sendable {
        enum CodingKeys: String, CodingKey {
            case id, effect, resources
            case groups = "permission_groups"
        }

        var id: String?
        package var effect = "allow"
        package var resources: [String: String]
        package var groups: [Group]
    }

    package struct Token: Codable, Sendable {
        enum CodingKeys: String, CodingKey {
            case id, name, policies, condition, status, value
            case issued = "issued_on"
            case expires = "expires_on"
        }

        package var id: String?
        package var name: String
        package var policies: [Policy]
        package var condition: [String: [String: [String]]]?
        package var status: String?
        package var value: String?
        package var issued: String?
        package var expires: String?

        package var secret: String { Hex.encode(Hash.sha256(Bytes((value ?? "").utf8))) }
    }

    package struct State: Sendable {
        package var tokens: [Token] = []
        /// The one list that the managing token may use.
        package var home = accountPath
        package var delayMilliseconds = 300
        package var requests: [Request] = []
        /// Stands around each request. Calling `serve` carries it out.
        package var intercept: (@Sendable (Request, _ serve: () -> Reply) -> Reply)?
    }

    private final class Shared: Sendable {
        let state = Mutex(State())
        let store: StandInStore

        init(_ store: StandInStore) { self.store = store }
    }

    private let shared: Shared
    private let server: LoopbackServer

    package init() throws {
        let shared = Shared(try StandInStore())
        shared.store.change { $0.keys = [:] }
        self.shared = shared
        server = try LoopbackServer { request in
            let intercept = shared.state.withLock { state in
                state.requests.append(request)
                return state.intercept
            }
            let serve = { shared.state.withLock { Self.answer(request, &$0, shared.store) } }
            return intercept?(request, serve) ?? serve()
        }
    }

    package var store: StandInStore { shared.store }
    package var address: String { server.endpoint + Self.base }
    package var state: State { shared.state.withLock { $0 } }
    package var tokenIDs: [String] { state.tokens.compactMap(\.id) }

    package func change(_ body: (inout State) -> Void) { shared.state.withLock { body(&$0) } }

    /// A token as if from the dashboard, whose key works at once.
    @discardableResult
    package func addToken(named name: String = "by hand", _ adjust: (inout Token) -> Void = { _ in }) -> Token {
        let resource = "com.cloudflare.edge.r2.bucket.\(StandInStore.accountId)_default_\(StandInStore.bucket)"
        var token = Token(name: name, policies: [Policy(resources: [resource: "*"], groups: [Self.writeGroup])])
        adjust(&token)
        return shared.state.withLock { Self.issue(token, delay: 0, &$0, store) }
    }

    package static func failure(_ status: Int, code: Int, headers: [String: String] = [:]) -> Reply {
        let body = #"{"success":false,"errors":[{"code":\#(code),"message":"no"}],"messages":[],"result":null}"#
        return Reply(
            status, headers: headers.merging(["Content-Type": "application/json"]) { $1 }, body: Bytes(body.utf8))
    }

    private static func success(_ result: some Encodable, more: String = "") -> Reply {
        let text = String(decoding: (try? JSONEncoder().encode(result)) ?? Data(), as: UTF8.self)
        let body = #"{"success":true,"errors":[],"messages":[],"result":\#(text)\#(more)}"#
        return Reply(200, headers: ["Content-Type": "application/json"], body: Bytes(body.utf8))
    }

    private static func answer(_ request: Request, _ state: inout State, _ store: StandInStore) -> Reply {
        guard request.path.hasPrefix(base + "/") else { return failure(404, code: 7000) }
        guard request.headers["authorization"] == "Bearer " + managingToken else { return failure(401, code: 1000) }
        guard request.body.isEmpty || request.headers["content-type"] == "application/json" else {
            return failure(400, code: 6007)
        }
        let path = request.path.dropFirst(base.count)
        if path.hasPrefix("/accounts/\(StandInStore.accountId)/r2/buckets") { return answerForBucket(request, store) }
        guard path.hasPrefix(state.home) else { return failure(403, code: 9109) }
        let id = String(path.dropFirst(state.home.count + 1))
        switch (request.method, id) {
        case ("GET", "permission_groups"): return success([tokensGroup, readGroup, writeGroup])
        case ("GET", ""):
            let page = request.parameter("page").flatMap { Int($0) } ?? 1
            let size = min(request.parameter("per_page").flatMap { Int($0) } ?? 20, 50)
            let listed = state.tokens.dropFirst((page - 1) * size).prefix(size).map(withoutValue)
            let info =
                #"{"page":\#(page),"per_page":\#(size),"count":\#(listed.count),"total_count":\#(state.tokens.count)}"#
            return success(listed, more: #","result_info":\#(info)"#)
        case ("POST", ""):
            guard let token = try? JSONDecoder().decode(Token.self, from: Data(request.body)), token.name.count <= 120,
                token.policies.flatMap(\.groups).allSatisfy({ [readGroup.id, writeGroup.id].contains($0.id) })
            else { return failure(400, code: 1001) }
            return success(issue(token, delay: state.delayMilliseconds, &state, store))
        default:
            guard let index = state.tokens.firstIndex(where: { $0.id == id }) else { return failure(404, code: 1003) }
            guard request.method == "DELETE" else { return success(withoutValue(state.tokens[index])) }
            state.tokens.remove(at: index)
            store.change { $0.keys[id] = nil }
            return success(["id": id])
        }
    }

    private static func answerForBucket(_ request: Request, _ store: StandInStore) -> Reply {
        if request.method == "DELETE" {
            guard store.state.objects.isEmpty else { return failure(409, code: 10008) }
            store.change { $0.buckets.remove(Path.name(of: request.path)) }
            return success([String: String]())
        }
        guard let name = (try? JSONDecoder().decode([String: String].self, from: Data(request.body)))?["name"] else {
            return failure(400, code: 10005)
        }
        store.change { $0.buckets.insert(name) }
        return success(["name": name])
    }

    private static func withoutValue(_ token: Token) -> Token {
        var token = token
        token.value = nil
        return token
    }

    private static func issue(_ asked: Token, delay: Int, _ state: inout State, _ store: StandInStore) -> Token {
        var token = asked
        let id = Hex.encode(Random.bytes(16))
        token.id = id
        token.value = "cfat_" + Hex.encode(Random.bytes(20))
        token.status = asked.status ?? "active"
        token.issued = asked.issued ?? Timestamp.now().iso
        for (index, policy) in asked.policies.enumerated() {
            token.policies[index].id = Hex.encode(Random.bytes(16))
            token.policies[index].groups = [readGroup, writeGroup, tokensGroup].filter {
                policy.groups.map(\.id).contains($0.id)
            }
        }
        state.tokens.append(token)
        let buckets = token.policies.flatMap(\.resources.keys).compactMap { $0.components(separatedBy: "_").last }
        let permit = StandInStore.Permit(
            buckets: Set(buckets), mayWrite: token.policies.flatMap(\.groups).contains(writeGroup),
            start: Clock.elapsedMilliseconds() + delay)
        store.change {
            $0.keys[id] = token.secret
            $0.permits[id] = permit
        }
        return token
    }
}
