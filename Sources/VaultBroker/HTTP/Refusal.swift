import VaultText

/// The broker's own answer to a request that it does not pass on.
package struct Refusal: Error, Equatable, Sendable {
    package let status: Int
    /// The cause, and the option that would allow the request if there is one.
    package let message: String

    package init(_ status: Int, _ message: String) {
        self.status = status
        self.message = message
    }

    /// Clients meet these in their ordinary work: git tries without its login first, and rclone asks what exists.
    package var isRoutine: Bool { status == 401 || status == 404 }

    static func malformed(_ message: String) -> Refusal { Refusal(400, message) }
    static func forbidden(_ message: String) -> Refusal { Refusal(403, message) }

    /// A whole reply that ends the connection. Its body is in the form from which the client will show the message.
    package func reply(asS3: Bool, withBody: Bool) -> Bytes {
        let text = "vault sandbox: " + message
        let body = asS3 ? s3Error(text) : jsonError(text)
        var head = "HTTP/1.1 \(status) Refused by the sandbox\r\nconnection: close\r\ncontent-length: \(body.count)\r\n"
        head += "content-type: application/\(asS3 ? "xml" : "json")\r\n"
        // git sends the login in a URL only after this.
        if status == 401 { head += "www-authenticate: Basic realm=\"vault sandbox\"\r\n" }
        return Bytes((head + "\r\n").utf8) + (withBody ? body : [])
    }

    private func jsonError(_ text: String) -> Bytes {
        JSON.object([("message", .string(text)), ("error", .object([("message", .string(text))]))]).compact + [
            .lineFeed
        ]
    }

    private func s3Error(_ text: String) -> Bytes {
        let code = status == 403 ? "AccessDenied" : status >= 502 ? "ServiceUnavailable" : "InvalidRequest"
        let escaped = text.unicodeScalars.map { "<>&".unicodeScalars.contains($0) ? "&#\($0.value);" : String($0) }
        return Bytes("<Error><Code>\(code)</Code><Message>\(escaped.joined())</Message></Error>\n".utf8)
    }
}
