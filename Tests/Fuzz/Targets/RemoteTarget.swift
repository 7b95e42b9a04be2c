import VaultCore
import VaultMigration
import VaultSystem
import VaultText

@testable import VaultEngine
@testable import VaultRemote

extension FuzzTarget {
    /// A store's reply, and the addresses that lead to a store. Nothing is sent.
    static let remote = FuzzTarget(name: "remote", seeds: remoteSeeds) { input in
        let response = HTTPResponse(parsing: input)
        if let response {
            try require(input.reversed().starts(with: response.body.reversed()), "the body is the end of the reply")
            let message = RemoteError(response, now: Forgery.time).description
            try require(!message.utf8.contains { $0 < 0x20 }, "a reply puts no control character in a message")
            try exerciseTokenReply(response)
        }
        let isLedger = try exerciseLedger(input)
        let endpoint = try attempt { try Endpoint(input.lossyText) }
        if let endpoint {
            try require(try Endpoint(endpoint.origin + endpoint.basePath) == endpoint, "an endpoint reads back")
            try require(endpoint.authority.isHeaderWord, "a host fits in a header")
            _ = endpoint.isExposed
        }
        let location = try attempt { try ObjectLocation(input.lossyText) }
        if let location { try require(location.description == input.lossyText, "a location is taken literally") }
        let time = Timestamp(iso: input.lossyText)
        return response != nil || endpoint != nil || location != nil || time != nil || isLedger
    }

    private static func exerciseTokenReply(_ response: HTTPResponse) throws {
        guard let record = try attempt({ try TokenAPI.envelope(of: response) })?["result"],
            let request = try attempt({ try Token(record).successor(at: Forgery.time) })
        else { return }
        try require(
            (try? JSONValue.strict(request.body(attempt: "00").compact)) != nil, "a request for a token is JSON")
    }

    /// The input is a field's name after the prefix, `=`, and its value.
    private static func exerciseLedger(_ input: Bytes) throws -> Bool {
        let parts = input.parts(between: .equalsSign)
        guard parts.count == 2 else { return false }
        var content = Content(fields: [Field(Field.bookkeepingPrefix + parts[0].lossyText, parts[1])])
        guard let ledger = try? TokenLedger(content) else { return false }
        ledger.write(to: &content)
        try require(try TokenLedger(content) == ledger, "the record of a rotation reads back")
        return true
    }

    private static func remoteSeeds() -> [Bytes] {
        [
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200 \r\nETag: \"abc\"\r\nContent-Length: 2\r\n\r\nhi",
            "HTTP/1.1 403 Forbidden\r\nDate: Fri, 24 May 2013 00:00:00 GMT\r\n\r\n<Error><Code>AccessDenied</Code></Error>",
            "HTTP/1.1 400 Bad\n\n<Code>InvalidArgument</Code><Message>access key</Message>",
            "https://account.eu.r2.example.com/base/", "http://127.0.0.1:9000", "[::1]:80", "s3://bucket/a b/é.vault",
            "2027-03-01T12:00:00Z", "next=user 0123456789abcdef0123456789abcdef secret basis 2027-03-01T12:00:00Z -",
            """
            HTTP/1.1 200 OK\r\n\r\n{"success":true,"result":{"id":"0123456789abcdef0123456789abcdef","name":"a (vault 00)",\
            "issued_on":"2020-01-01T00:00:00Z","expires_on":"2021-01-01T00:00:00Z","condition":{"request.ip":{"in":[]}},\
            "policies":[{"effect":"allow","resources":{"a":"*"},"permission_groups":[{"id":"1","name":"R2"}]}]}}
            """,
        ].map(Bytes.init(text:))
    }
}
