import Testing
import VaultBroker
import VaultText

@Suite struct EchoTests {
    static let other = #"an+other/se\u0041cret=="#

    /// What the client gets of `body`, which must be the same wherever a piece of it ends.
    private func passed(_ body: String) throws -> Set<String> {
        var plan = try Broker().plan
        let grant = ServiceGrant(
            entry: "other", binding: plan.services[0].binding, secret: Bytes(Self.other.utf8), standIn: "second",
            port: 1)
        plan.services.append(try #require(grant))
        let head = try Broker.head("GET /v2 HTTP/1.0\r\nHost: 127.0.0.1:1\r\nAuthorization: Bearer stand-in\r\n\r\n")
        guard case .forward(let forwarding) = try plan.decide(head, on: 1, at: Broker.now) else { return [] }
        let (bytes, matcher) = (Bytes(body.utf8), forwarding.makeMatcher())
        let results = try bytes.indices.map { cut in
            var reply = ReplyRewriter(answering: head, forwarding, matcher: matcher)
            for line in ["HTTP/1.1 200 OK\r\n", "\r\n"] {
                try Bytes(line.utf8).withUnsafeBytes { try reply.take(headLine: $0) }
            }
            reply.output = []
            for piece in [bytes[..<cut], bytes[cut...]] { piece.withUnsafeBytes { reply.take(body: $0) } }
            reply.finish()
            return String(decoding: reply.output, as: UTF8.self)
        }
        return Set(results)
    }

    @Test(arguments: [
        other, #"an\u002Bother\/se\\u0041cret\u003d\u003D"#, #"\u006dade\u002dup-secre\u0074"#, "real-id",
        #"\u0062WFkZS11cC1zZWNyZXQ\u003d"#, "6d6164652d75702d736563726574", "6D6164652D75702D736563726574",
        Broker.secret.map(String.init).joined(separator: "\0"),
    ])
    func noSecretOfTheRunComesBack(form: String) throws {
        #expect(try passed(#"["\u002b\\", ""# + form + #"\n"]"#) == [#"["\u002b\\", "***\n"]"#])
    }

    @Test(arguments: [#"a\u002B\/\"\u20ac\uD83D\u00e9\x\u12"#, #"made-up\"#])
    func allElseStaysAsItIs(body: String) throws { #expect(try passed(body) == [body]) }

    @Test func aRefusalSuggestsAPathThatEndsAtAFolder() throws {
        let refusal = try #require(throws: Refusal.self) {
            try Broker().store(.get, "/media", query: [("prefix", "out")])
        }
        #expect(refusal.message.contains("--path out/ "))
    }
}
