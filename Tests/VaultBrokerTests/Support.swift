import Testing
import VaultBroker
import VaultCore
import VaultRemote
import VaultText

/// A plan with a service on port 1 and a bucket on port 2. No test here opens a socket.
struct Broker {
    static let now = Timestamp(seconds: 1_800_000_000)
    static let secret = "made-up-secret"

    private(set) var plan: BrokerPlan

    init(
        service: String = "https://api.acme.test/v2", header: String? = nil, scope: Grant.Permission = .objectReadWrite,
        prefixes: [String] = ["in/"], expiry: Timestamp? = nil, allowing rules: [String] = []
    ) throws {
        var made = BrokerPlan(rules: try rules.map { try #require(HostRule($0)) })
        let binding = try ServiceBinding(service: service, urlVariable: "URL", header: header)
        let grant = ServiceGrant(
            entry: "acme", binding: binding, secret: Bytes(Self.secret.utf8), standIn: "stand-in", port: 1)
        made.services = [try #require(grant)]
        made.buckets = [
            try BucketGrant(
                entry: "media", set: Self.set(id: "real-id", secret: Self.secret), scope: scope, prefixes: prefixes,
                expiry: expiry, standInID: "id", standInSecret: "stand-in", port: 2)
        ]
        plan = try #require(BrokerPlan(decoding: made.encoded))
    }

    static func set(id: String, secret: String) throws -> CredentialSet {
        let fields = [
            "accessKeyId": id, "secretAccessKey": secret, "bucketName": "media", "endpoint": "https://store.test",
        ]
        return try #require(CredentialSet(Content(kind: .s3, fields: fields.map { Field($0, Bytes($1.utf8)) })))
    }

    static func head(_ text: String) throws -> RequestHead {
        let bytes = Bytes(text.utf8)[...]
        guard let size = try RequestHead.size(in: bytes) else { throw Refusal(0, "not whole") }
        return try RequestHead(parsing: bytes.prefix(size))
    }

    func forwarding(_ line: String, _ headers: [String], on port: UInt16) throws -> Forwarding {
        let head = try Self.head(([line + " HTTP/1.1"] + headers + ["", ""]).joined(separator: "\r\n"))
        guard case .forward(let forwarding) = try plan.decide(head, on: port, at: Self.now) else {
            throw Refusal(0, "a tunnel")
        }
        return forwarding
    }

    func service(_ line: String, host: String = "127.0.0.1:1", _ headers: String...) throws -> Forwarding {
        try forwarding(line, ["Host: " + host, "Authorization: Bearer stand-in"] + headers, on: 1)
    }

    /// Signs as a client inside would.
    func store(
        _ method: HTTPMethod, _ path: String, query: [HTTPField] = [], headers: [HTTPField] = [],
        secret: String = "stand-in"
    ) throws -> Forwarding {
        var request = HTTPRequest(method, try Endpoint("http://127.0.0.1:2"), path: path)
        (request.query, request.headers) = (query, headers)
        let signed = try SigV4(Self.set(id: "id", secret: secret)).signed(request, at: Self.now)
        let target = signed.url.dropFirst(request.endpoint.origin.count)
        return try forwarding("\(method.rawValue) \(target)", signed.headers.map { "\($0.name): \($0.value)" }, on: 2)
    }
}

/// The status with which `attempt` is refused, or nil.
func refusal<Value>(_ attempt: () throws -> Value) throws -> Int? {
    do { _ = try attempt() } catch let refusal as Refusal { return refusal.status }
    return nil
}
