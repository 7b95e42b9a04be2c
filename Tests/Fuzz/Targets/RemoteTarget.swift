import VaultCore
import VaultSystem
import VaultText

@testable import VaultRemote

extension FuzzTarget {
    /// A store's reply, and the addresses that lead to a store. Nothing is sent.
    static let remote = FuzzTarget(name: "remote", seeds: remoteSeeds) { input in
        let response = HTTPResponse(parsing: input)
        if let response {
            try require(input.reversed().starts(with: response.body.reversed()), "the body is the end of the reply")
            let message = RemoteError(response, now: Forgery.time).description
            try require(!message.utf8.contains { $0 < 0x20 }, "a reply puts no control character in a message")
        }
        let endpoint = try attempt { try Endpoint(input.lossyText) }
        if let endpoint {
            try require(try Endpoint(endpoint.origin + endpoint.basePath) == endpoint, "an endpoint reads back")
            try require(endpoint.authority.isHeaderWord, "a host fits in a header")
            _ = endpoint.isExposed
        }
        let location = try attempt { try ObjectLocation(input.lossyText) }
        if let location { try require(location.description == input.lossyText, "a location is taken literally") }
        let time = Timestamp(iso: input.lossyText)
        return response != nil || endpoint != nil || location != nil || time != nil
    }

    private static func remoteSeeds() -> [Bytes] {
        [
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200 \r\nETag: \"abc\"\r\nContent-Length: 2\r\n\r\nhi",
            "HTTP/1.1 403 Forbidden\r\nDate: Fri, 24 May 2013 00:00:00 GMT\r\n\r\n<Error><Code>AccessDenied</Code></Error>",
            "HTTP/1.1 400 Bad\n\n<Code>InvalidArgument</Code><Message>access key</Message>",
            "https://account.eu.r2.example.com/base/", "http://127.0.0.1:9000", "[::1]:80", "s3://bucket/a b/é.vault",
            "2027-03-01T12:00:00Z",
        ].map(Bytes.init(text:))
    }
}
