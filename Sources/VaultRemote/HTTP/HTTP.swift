import VaultText

/// Sends one request and returns its reply, whatever the status. It follows no redirect and never retries.
package protocol HTTPTransport: Sendable {
    func send(_ request: HTTPRequest) throws(RemoteError) -> HTTPResponse
}

package enum HTTPMethod: String, Sendable {
    case get = "GET"
    case put = "PUT"
    case head = "HEAD"
    case delete = "DELETE"
    case post = "POST"
}

/// A header, whose name is in lower case, or a parameter of a query.
package typealias HTTPField = (name: String, value: String)

package struct HTTPRequest: Sendable {
    package var method: HTTPMethod
    package var endpoint: Endpoint
    /// From the root, and percent-encoded.
    package var path: String
    package var query: [HTTPField] = []
    package var headers: [HTTPField] = []
    package var body = Bytes()
    package var replyLimit = 1 << 20
    package var timeoutSeconds = 30

    package init(_ method: HTTPMethod, _ endpoint: Endpoint, path: String) {
        (self.method, self.endpoint, self.path) = (method, endpoint, path)
    }

    /// Encoded and ordered as SigV4 wants it, so that what is sent is what was signed.
    var queryText: String {
        query.map { (PercentEncoding.encode(Bytes($0.name.utf8)), PercentEncoding.encode(Bytes($0.value.utf8))) }
            .sorted { $0 < $1 }.map { "\($0)=\($1)" }.joined(separator: "&")
    }

    package var url: String { endpoint.origin + path + (query.isEmpty ? "" : "?" + queryText) }
}

package struct HTTPResponse: Sendable {
    static let headLimit = 1 << 16

    package let status: Int
    package let headers: [HTTPField]
    package let body: Bytes

    /// Reads a status line, headers and a decoded body, after any interim replies.
    package init?(parsing bytes: Bytes) {
        var head = bytes.prefix(Self.headLimit)
        while true {
            guard let line = Self.takeLine(&head), line.starts(with: "HTTP/".utf8),
                let digits = line.split(separator: UInt8(ascii: " ")).dropFirst().first,
                let status = Int(String(decoding: digits, as: UTF8.self)), (100...999).contains(status),
                let headers = Self.takeHeaders(&head)
            else { return nil }
            guard status >= 200 else { continue }
            (self.status, self.headers, body) = (status, headers, Bytes(bytes[head.startIndex...]))
            return
        }
    }

    /// How long the server wants to be left alone.
    package var retrySeconds: Int? { self["retry-after"].flatMap { Int($0) } }

    package subscript(header: String) -> String? { headers.first { $0.name == header }?.value }

    private static func takeHeaders(_ head: inout ArraySlice<UInt8>) -> [HTTPField]? {
        var headers: [HTTPField] = []
        while let line = takeLine(&head) {
            if line.isEmpty { return headers }
            guard let colon = line.firstIndex(of: UInt8(ascii: ":")) else { continue }
            let name = String(decoding: line[..<colon], as: UTF8.self).lowercased()
            headers.append((name, String(decoding: line[(colon + 1)...], as: UTF8.self).trimmed))
        }
        return nil
    }

    private static func takeLine(_ head: inout ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        guard let end = head.firstIndex(of: 10) else { return nil }
        let line = head[..<end]
        head = head[(end + 1)...]
        return line.last == 13 ? line.dropLast() : line
    }
}

extension String {
    /// Whether the text can stand in a header without ending it or being folded.
    package var isHeaderWord: Bool { !isEmpty && utf8.allSatisfy { $0 > 0x20 && $0 < 0x7f } }
}
