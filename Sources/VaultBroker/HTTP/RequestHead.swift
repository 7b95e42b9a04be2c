import VaultRemote
import VaultText

/// A request's line and headers. Whatever two HTTP parsers could read in two ways is refused.
package struct RequestHead: Sendable {
    package static let sizeLimit = 64 << 10
    private static let headerLimit = 128

    package let method: String
    /// From the root, as it was sent. Empty for `CONNECT`.
    package let path: String
    /// Without its question mark.
    package let query: String?
    /// The host and port that the client asks for, in lower case.
    package let authority: String
    package let headers: [HTTPField]
    /// Nil for a body that comes in chunks.
    package let bodyLength: Int?
    let isHTTP10: Bool

    /// The size of the head at the start of `bytes`, or nil if more must be read. No head ends before `searched`.
    package static func size(in bytes: ArraySlice<UInt8>, searched: Int = 0) throws(Refusal) -> Int? {
        let text = bytes.prefix(sizeLimit)
        for index in text.indices.dropFirst(searched) where text[index] == .lineFeed {
            let size = index + 1 - text.startIndex
            guard size > 1, text[index - 1] == .carriageReturn else { throw .malformed("a line must end in CR LF") }
            if size > 3, text[index - 2] == .lineFeed { return size }
        }
        guard text.count < sizeLimit else { throw Refusal(431, "the request's head is larger than 64 KiB") }
        return nil
    }

    /// `bytes` are as many as `size(in:)` gave.
    package init(parsing bytes: ArraySlice<UInt8>) throws(Refusal) {
        let lines = bytes.split(separator: .lineFeed).dropLast().map { $0.dropLast() }
        let words = lines.first?.split(separator: .space, omittingEmptySubsequences: false) ?? []
        guard words.count == 3, words[0].allSatisfy(\.isASCIIUppercase), (1...16).contains(words[0].count),
            words[1].allSatisfy({ $0 > .space && $0 < .delete && $0 != UInt8(ascii: "#") }),
            words[2].elementsEqual("HTTP/1.1".utf8) || words[2].elementsEqual("HTTP/1.0".utf8)
        else { throw .malformed("this is no HTTP/1.1 request line") }
        guard lines.count <= Self.headerLimit + 1 else { throw Refusal(431, "the request has more than 128 headers") }
        method = String(decoding: words[0], as: UTF8.self)
        isHTTP10 = words[2].last == UInt8(ascii: "0")
        headers = try lines.dropFirst().map { line throws(Refusal) in
            guard let header = Self.header(in: line) else { throw .malformed("a header is malformed") }
            return header
        }
        bodyLength = try Self.bodyLength(by: headers, isHTTP10: isHTTP10)
        let host = try Self.single("host", in: headers)?.lowercased()
        if method == "CONNECT" {
            guard bodyLength == 0 else { throw .malformed("CONNECT takes no body") }
            (authority, path, query) = (String(decoding: words[1], as: UTF8.self).lowercased(), "", nil)
            return
        }
        guard let host, host.isHeaderWord else { throw .malformed("the request names no host") }
        authority = host
        var target = words[1]
        // A client that takes the broker for a proxy repeats the host.
        if target.starts(with: "http://\(host)/".utf8) { target = target.dropFirst("http://\(host)".utf8.count) }
        guard target.first == .slash else { throw .malformed("the target is no path on the host that is named") }
        let parts = target.split(separator: UInt8(ascii: "?"), maxSplits: 1, omittingEmptySubsequences: false)
        path = String(decoding: parts[0], as: UTF8.self)
        query = parts.dropFirst().first.map { String(decoding: $0, as: UTF8.self) }
    }

    package subscript(name: String) -> String? { headers.first { $0.name == name }?.value }

    package var awaitsContinue: Bool { !isHTTP10 && self["expect"]?.lowercased() == "100-continue" }
    package var endsConnection: Bool { isHTTP10 || connectionOptions.contains("close") }
    /// A request without one must not get a `Content-Length` on its way.
    package var announcesBody: Bool { bodyLength == nil || self["content-length"] != nil }

    var connectionOptions: [String] {
        headers.filter { $0.name == "connection" }.flatMap { $0.value.split(separator: ",") }
            .map { String($0).trimmed.lowercased() }
    }

    /// The header on a line without its end. Nil for a folded line, a space before the colon, or a control character.
    static func header(in line: ArraySlice<UInt8>) -> HTTPField? {
        guard let colon = line.firstIndex(of: .colon), isToken(line[..<colon]),
            line.allSatisfy({ ($0 >= .space && $0 != .delete) || $0 == .tab }),
            let value = String(ifUTF8: line[(colon + 1)...])
        else { return nil }
        return (String(decoding: line[..<colon].map(\.asciiLowercased), as: UTF8.self), value.trimmed)
    }

    static func isToken(_ bytes: some Collection<UInt8>) -> Bool {
        !bytes.isEmpty && bytes.allSatisfy { $0.isASCIIAlphanumeric || "-_.!#$%&'*+^`|~".utf8.contains($0) }
    }

    /// Whether the header is about one connection or its framing, which each side of the broker has for itself.
    static func isAboutConnection(_ name: String) -> Bool {
        switch name {
        case "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "expect", "host",
            "content-length", "http2-settings", "alt-svc":
            true
        default: name.hasPrefix("proxy-")
        }
    }

    private static func single(_ name: String, in headers: [HTTPField]) throws(Refusal) -> String? {
        let found = headers.filter { $0.name == name }
        guard found.count <= 1 else { throw .malformed("the header \(name) is given twice") }
        return found.first?.value
    }

    private static func bodyLength(by headers: [HTTPField], isHTTP10: Bool) throws(Refusal) -> Int? {
        let length = try single("content-length", in: headers)
        if let coding = try single("transfer-encoding", in: headers) {
            guard length == nil, !isHTTP10, coding.utf8.map(\.asciiLowercased).elementsEqual("chunked".utf8) else {
                throw .malformed("the body's length is ambiguous")
            }
            return nil
        }
        guard let length else { return 0 }
        guard length.utf8.allSatisfy(\.isASCIIDigit), let number = Int(length) else {
            throw .malformed("the body's length is no number")
        }
        return number
    }
}
