import Testing
import VaultBroker
import VaultText

@Suite struct ServiceRuleTests {
    @Test(arguments: [
        "GET / HTTP/1.1\nHost: a\n\n", "GET / HTTP/1.1\r\nHost: a\rX: b\r\n\r\n", "GET  / HTTP/1.1\r\nHost: a\r\n\r\n",
        "GET / HTTP/2.0\r\nHost: a\r\n\r\n", "GET / HTTP/1.1\r\n\r\n", "GET / HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n",
        "GET / HTTP/1.1\r\nHost : a\r\n\r\n", "GET / HTTP/1.1\r\nHost: a\r\n b: c\r\n\r\n",
        "GET * HTTP/1.1\r\nHost: a\r\n\r\n",
        "GET /é HTTP/1.1\r\nHost: a\r\n\r\n", "GET /#a HTTP/1.1\r\nHost: a\r\n\r\n",
        "\r\nGET / HTTP/1.1\r\nHost: a\r\n\r\n",
        "GET http://b/ HTTP/1.1\r\nHost: a\r\n\r\n", "GET @b/ HTTP/1.1\r\nHost: a\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\nX: \0\r\n\r\n", "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: +1\r\n\r\n",
        "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nContent-Length: 1\r\n\r\n",
        "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999999999999999\r\n\r\n",
        "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
        "PUT / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip, chunked\r\n\r\n",
        "PUT / HTTP/1.0\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n",
    ])
    func anAmbiguousHeadIsRefused(text: String) throws { #expect(try refusal { try Broker.head(text) } == 400) }

    @Test(arguments: ["-1\r\n", "+1\r\n", "0x1\r\n", "1;a=b\r\n", "1\n", "\r\n", " 1\r\n", "ffffffffffffffffff\r\n"])
    func anAmbiguousChunkIsRefused(line: String) throws {
        var framing = BodyFraming(length: nil)
        #expect(try refusal { try framing.take(line: Bytes(line.utf8)[...]) } == 400)
    }

    @Test(arguments: [
        "/", "/v22", "/V2/a", "//v2/a", "/v2%2fa", "/v2;a", "/v2/..", "/v2/../a", "/v2/./a", "/v2/%2e%2E/a",
        "/v2/.%2e/a",
        "/v2/a%2f..%2f..%2fb", "/v2/..%5ca", "/v2/..\\a", "/v2/..;/a", "/v2/%252e%252e/a", "/v2/%25252e%25252e/a",
        "/v2/%c0%ae%c0%ae/a", "/v2/%u002e%u002e/a", "/v2/..%00/a", "/v2/..%20/a", "/v2/.%09./a",
        "/v2/%ef%bc%8e%ef%bc%8e/a",
        "/v2/%25%32%65%25%32%65/a",
    ])
    func aPathThatMayLeadOutIsRefused(path: String) throws {
        #expect(try refusal { try Broker().service("GET " + path) } == 403)
    }

    @Test(arguments: [
        "/v2", "/v2/", "/v2/@a%2fb", "/v2/compare/a...b", "/v2/.github/a..b", "/v2/100%25", "/v2?a=../..",
    ])
    func anOrdinaryTargetPassesAsItIs(target: String) throws {
        let forwarding = try Broker().service("GET " + target)
        #expect(forwarding.target == target && forwarding.endpoint.origin == "https://api.acme.test")
    }

    @Test func theHostOnlyChoosesAmongTheBindingsOwn() throws {
        let broker = try Broker(service: "github")
        #expect(
            try broker.service("GET http://github.com/a", host: "github.com").headers.last?.value.hasPrefix("Basic ")
                == true)
        #expect(try broker.service("GET /a").endpoint.host == "api.github.com")
        for host in ["github.com.other.test", "github.com:8443", "github.com@other.test", "127.0.0.1:2"] {
            #expect(try refusal { try broker.service("GET /a", host: host) } == 403)
        }
    }

    @Test func onlyTheOneRealHeaderIsWritten() throws {
        let forwarding = try Broker(header: "X-Acme-Key").service(
            "GET /v2", "X-Acme-Key: mine", "X_Acme_Key: mine", "Cookie: a=stand-in", "X-Forwarded-Host: other.test",
            "X-Original-URL: /admin", "Range: bytes=0-3", "Connection: x-hop", "X-Hop: a", "Accept: text/plain")
        #expect(
            forwarding.headers.map { "\($0.name): \($0.value)" } == [
                "accept: text/plain", "x-acme-key: " + Broker.secret,
            ])
        #expect(try refusal { try Broker().service("TRACE /v2") } == 403)
    }

    @Test(
        arguments: [
            ("a.test", "a.test:443", false), ("A.test:22", "a.TEST:22", false), ("*.a.test", "b.c.a.test:443", true),
            ("*", "b.test:443", true), ("*:22", "b.test:22", true), ("a.test", "a.test:22", nil),
            ("a.test", "b.a.test:443", nil),
            ("*.a.test", "a.test:443", nil), ("*.a.test", "ba.test:443", nil), ("*", "b.test:80", nil),
        ] as [(String, String, Bool?)])
    func aRuleOpensWhatItNames(rule: String, target: String, onlyIfPublic: Bool?) throws {
        let plan = try Broker(allowing: [rule]).plan
        let verdict = try? plan.decide(
            Broker.head("CONNECT \(target) HTTP/1.1\r\n\r\n"), on: plan.proxyPort, at: Broker.now)
        let found: Bool? = if case .tunnel(_, let isLimited) = verdict { isLimited } else { nil }
        #expect(found == onlyIfPublic)
    }

    @Test func theSecretIsTakenOutWhereverAPieceEnds() throws {
        let forwarding = try Broker().service("GET /v2")
        let body = Bytes("data: \(Broker.secret)\n\n".utf8)
        for cut in body.indices {
            var reply = ReplyRewriter(
                answering: try Broker.head("GET / HTTP/1.0\r\nHost: a\r\n\r\n"), forwarding,
                matcher: forwarding.makeMatcher())
            for line in ["HTTP/1.1 103 Early", "Link: a", "", "HTTP/1.1 200 \(Broker.secret)", ""] {
                try Bytes((line + "\r\n").utf8).withUnsafeBytes { try reply.take(headLine: $0) }
            }
            for piece in [body[..<cut], body[cut...]] { piece.withUnsafeBytes { reply.take(body: $0) } }
            #expect(
                String(decoding: reply.output, as: UTF8.self)
                    == "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\ndata: ***\n\n")
        }
    }
}
