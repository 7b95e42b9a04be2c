import VaultBroker
import VaultCore
import VaultRemote
import VaultText

extension FuzzTarget {
    /// A request with its body. It goes to a service's port and the proxy's as it is, and to a bucket's once signed.
    /// Its body also serves as a list of keys to delete, and as a server's reply.
    static let broker = FuzzTarget(name: "broker", seeds: brokerSeeds) { input in
        guard let size = try attempt({ try RequestHead.size(in: input[...]) }) ?? nil,
            let head = try attempt({ try RequestHead(parsing: input[..<size]) })
        else { return false }
        let plan = try brokerPlan()
        let body = try attempt { try readBody(input[size...], length: head.bodyLength) } ?? []
        try require(
            plan.logLine(for: head, on: 1, status: 200, at: brokerTime).count { $0 < .space } == 1,
            "a log line is one line")
        if case .tunnel(let target, _) = try attempt({ try plan.decide(head, on: plan.proxyPort, at: brokerTime) }) {
            try require(target.host.hasSuffix(".allowed.test") && target.port == 443, "a tunnel goes where a rule says")
        }
        if case .forward(let forwarding) = try attempt({ try plan.decide(head, on: 1, at: brokerTime) }) {
            try check(forwarding, staysAt: "api.acme.test", below: "/v2")
            try relay(Bytes(input[size...]), answering: head, forwarding)
        }
        if let signed = try signed(head),
            case .forward(let forwarding) = try attempt({ try plan.decide(signed, on: 2, at: brokerTime) })
        {
            let isAboutBucket = forwarding.target == "/media" || forwarding.target.hasPrefix("/media?")
            try check(forwarding, staysAt: "store.test", below: isAboutBucket ? "/media" : "/media/in")
            if let check = forwarding.bodyCheck, try attempt({ try check(body) }) != nil {
                try require(
                    try DeleteList(parsing: body).keys.allSatisfy { $0.utf8.starts(with: "in/".utf8) },
                    "a delete stays in its path")
            }
        }
        return true
    }

    private static let brokerTime = Timestamp(seconds: 1_800_000_000)
    private static let brokerSecret = "made-up-secret"

    private static func brokerSet(_ secret: String) throws -> CredentialSet {
        let fields = ["accessKeyId": "id", "secretAccessKey": secret, "bucketName": "media", "endpoint": "store.test"]
        guard let set = CredentialSet(Content(kind: .s3, fields: fields.map { Field($0, Bytes(text: $1)) })) else {
            throw BrokenRule(description: "no set")
        }
        return set
    }

    private static func brokerPlan() throws -> BrokerPlan {
        var plan = BrokerPlan(rules: ["*.allowed.test"].compactMap(HostRule.init))
        let binding = try ServiceBinding(text: "https://api.acme.test/v2 url-var=URL")
        let service = ServiceGrant(
            entry: "a", binding: binding, secret: Bytes(text: brokerSecret), standIn: "stand-in", port: 1)
        plan.services = [service].compactMap { $0 }
        plan.buckets = [
            try BucketGrant(
                entry: "b", set: brokerSet(brokerSecret), scope: .objectReadWrite, prefixes: ["in/"], expiry: nil,
                standInID: "id", standInSecret: "stand-in", port: 2)
        ]
        return plan
    }

    /// No fuzzer would find a signature.
    private static func signed(_ head: RequestHead) throws -> RequestHead? {
        guard let method = HTTPMethod(rawValue: head.method) else { return nil }
        var request = HTTPRequest(method, try Endpoint("http://127.0.0.1:2"), path: head.path)
        request.query = (head.query ?? "").split(separator: "&").map { pair in
            let name = pair.prefix { $0 != "=" }
            return (String(name), String(pair.dropFirst(name.count + 1)))
        }
        request.headers = head.headers.filter { $0.name != "host" && $0.name != "authorization" }
        request = try SigV4(brokerSet("stand-in")).signed(request, at: brokerTime)
        let lines =
            ["\(head.method) \(request.url) HTTP/1.1"] + request.headers.map { "\($0.name): \($0.value)" } + ["", ""]
        return try attempt { try RequestHead(parsing: Bytes(text: lines.joined(separator: "\r\n"))[...]) }
    }

    private static func check(_ forwarding: Forwarding, staysAt host: String, below base: String) throws {
        let path = String(forwarding.target.prefix { $0 != "?" })
        try require(forwarding.endpoint.origin == "https://" + host, "a secret goes to its own host")
        try require(
            (path + "/").hasPrefix(base + "/") && forwarding.target.isHeaderWord, "a request stays below its path")
        let parts = Bytes(text: URLPath.decoded(path) ?? "..").parts(between: .slash)
        try require(!parts.contains(Bytes(text: "..")), "no path climbs")
        for header in forwarding.headers {
            try require(
                !(header.name + header.value).utf8.contains { $0 < .space && $0 != .tab }, "a header is one line")
            try require(
                !["content-length", "transfer-encoding"].contains(header.name), "the client does not frame the body")
        }
        try require(forwarding.headers.count { $0.name == "authorization" } == 1, "there is one credential")
    }

    private static func readBody(_ input: ArraySlice<UInt8>, length: Int?) throws -> Bytes {
        var (framing, rest, body) = (BodyFraming(length: length), input, Bytes())
        while !framing.isAtEnd, !rest.isEmpty {
            let count = framing.dataAhead > 0 ? framing.dataAhead : rest.prefix { $0 != .lineFeed }.count + 1
            let piece = rest.prefix(count)
            rest = rest.dropFirst(piece.count)
            if framing.dataAhead == 0 {
                try framing.take(line: piece)
            } else {
                framing.take(dataCount: piece.count)
                body += piece
            }
        }
        return body
    }

    private static func relay(_ text: Bytes, answering head: RequestHead, _ forwarding: Forwarding) throws {
        var reply = ReplyRewriter(answering: head, forwarding, matcher: forwarding.makeMatcher())
        for line in text.parts(between: .lineFeed).map({ $0 + [.lineFeed] }) {
            if reply.status != nil {
                line.withUnsafeBytes { reply.take(body: $0) }
            } else if try attempt({ try line.withUnsafeBytes { try reply.take(headLine: $0) } }) == nil {
                return
            }
        }
        reply.finish()
        // Only a name that differed from the secret in its case can come to spell it.
        let isMadeByLowering =
            text.map(\.asciiLowercased).ranges(of: brokerSecret.utf8).count > text.ranges(of: brokerSecret.utf8).count
        try require(
            isMadeByLowering || reply.output.firstRange(of: brokerSecret.utf8) == nil, "no reply holds the secret")
    }

    private static func brokerSeeds() -> [Bytes] {
        let service = "HTTP/1.1\nHost: 127.0.0.1:1\nAuthorization: Bearer stand-in\n"
        return [
            "GET /v2/a%2fb/.c?d=e \(service)\nHTTP/1.1 302 Found\nLocation: https://api.acme.test/made-up-secret\nContent-Length: 9\n\nmade-up-secret",
            "POST /v2 \(service)Transfer-Encoding: chunked\nConnection: close\n\n3\nabc\n0\n\n",
            "CONNECT a.allowed.test:443 HTTP/1.1\n\n", "GET /media?list-type=2&prefix=in/ HTTP/1.1\nHost: a\n\n",
            "PUT /media/in/b?partNumber=1&uploadId=2 HTTP/1.1\nHost: a\nx-amz-copy-source: media/in/a?versionId=1\n\n",
            "POST /media?delete HTTP/1.1\nHost: a\nContent-Length: 99\n\n<?xml version='1.0'?><Delete><Object><Key>in/&#97;&lt;</Key></Object></Delete>",
        ].map { Bytes(text: $0.replacing("\n", with: "\r\n")) }
    }
}
