import VaultEnvironment
import VaultRemote
import VaultText

/// Turns a server's reply into the client's, with the secret taken out. The caller sends `output` and empties it.
package struct ReplyRewriter {
    /// A body of a known length up to this is held, so that it leaves in one write and keeps a length.
    private static let largestHeldBody = 64 << 10

    private enum Stage {
        case head
        case holding
        /// Masked, and in chunks for a client that reads them.
        case streaming
        case verbatim
        case withoutBody
    }

    package var output = Bytes()
    /// Set once the head is whole.
    package private(set) var status: Int?
    package private(set) var hasBegun = false
    /// Whether the client's connection ends with this reply.
    package var endsConnection: Bool
    private let request: RequestHead
    private let forwarding: Forwarding
    private var masker: ReplyMasker
    private var stage = Stage.head
    private var announcedStatus = 0
    private var headers: [HTTPField] = []
    private var headSize = 0
    private var body = Bytes()

    package init(answering request: RequestHead, _ forwarding: Forwarding, matcher: Matcher) {
        self.request = request
        self.forwarding = forwarding
        masker = ReplyMasker(matcher)
        endsConnection = request.endsConnection
    }

    /// Takes one line of the head, with its end. Interim replies and trailers are dropped.
    package mutating func take(headLine raw: UnsafeRawBufferPointer) throws(Refusal) {
        guard stage == .head else { return }
        headSize += raw.count
        guard headSize <= 4 * RequestHead.sizeLimit else { throw Refusal(502, "the reply's head is too large") }
        var masked = Bytes()
        masker.mask(raw, isFinal: true, into: &masked)
        let line = masked.prefix { $0 != .carriageReturn && $0 != .lineFeed }
        if line.starts(with: "HTTP/".utf8) {
            let digits = line.split(separator: .space).dropFirst().first ?? []
            (announcedStatus, headers) = (Int(String(decoding: digits, as: UTF8.self)) ?? 0, [])
        } else if let header = RequestHead.header(in: line) {
            headers.append(header)
        } else if line.isEmpty, !(100..<200).contains(announcedStatus) {
            try endHead()
        }
    }

    package mutating func take(body chunk: UnsafeRawBufferPointer) {
        switch stage {
        case .head, .withoutBody: break
        case .verbatim: output += chunk
        case .holding, .streaming:
            masker.mask(chunk, isFinal: false, into: &body)
            if stage == .holding, body.count > Self.largestHeldBody { begin(.streaming, length: nil) }
            if stage == .streaming { writeChunk() }
        }
    }

    /// Not for a reply that broke off: the client must see that it did.
    package mutating func finish() {
        guard stage == .holding || stage == .streaming else { return }
        masker.mask(UnsafeRawBufferPointer(start: nil, count: 0), isFinal: true, into: &body)
        if stage == .holding {
            begin(.verbatim, length: body.count)
            output += body
        } else {
            writeChunk()
            if !request.isHTTP10 { output += "0\r\n\r\n".utf8 }
        }
    }

    private func header(_ name: String) -> String? { headers.first { $0.name == name }?.value }

    private mutating func endHead() throws(Refusal) {
        guard (200...999).contains(announcedStatus) else { throw Refusal(502, "the reply is not HTTP") }
        let length = header("transfer-encoding") == nil ? header("content-length").flatMap { Int($0) } : nil
        let isObject = forwarding.replyBody == .object && announcedStatus < 300
        let isPacked = header("content-encoding").map { $0.lowercased() != "identity" } ?? false
        status = announcedStatus
        if request.method == "HEAD" || announcedStatus == 204 || announcedStatus == 304 {
            return begin(.withoutBody, length: length)
        }
        if isObject {
            if length == nil { endsConnection = true }
            return begin(.verbatim, length: length)
        }
        headers.removeAll { $0.name == "content-encoding" }
        // What cannot be searched is not passed on.
        if isPacked, forwarding.replyBody != .unpacked { return begin(.withoutBody, length: 0) }
        if let length, length <= Self.largestHeldBody, header("content-type")?.hasPrefix("text/event-stream") != true {
            stage = .holding
        } else {
            begin(.streaming, length: nil)
        }
    }

    private mutating func begin(_ next: Stage, length: Int?) {
        var head = "HTTP/1.1 \(announcedStatus) \(announcedStatus < 300 ? "OK" : "Status")\r\n"
        for (name, value) in headers where !RequestHead.isAboutConnection(name) {
            head += "\(name): \(name == "location" ? inside(value) : value)\r\n"
        }
        if let length { head += "content-length: \(length)\r\n" }
        if next == .streaming, !request.isHTTP10 { head += "transfer-encoding: chunked\r\n" }
        if endsConnection { head += "connection: close\r\n" }
        output += (head + "\r\n").utf8
        (stage, hasBegun) = (next, true)
    }

    private func inside(_ url: String) -> String {
        let origin = forwarding.endpoint.origin
        guard let insideOrigin = forwarding.insideOrigin, url.hasPrefix(origin + "/") else { return url }
        return insideOrigin + url.dropFirst(origin.count)
    }

    private mutating func writeChunk() {
        guard !body.isEmpty else { return }
        if !request.isHTTP10 { output += "\(String(body.count, radix: 16))\r\n".utf8 }
        output += body
        if !request.isHTTP10 { output += "\r\n".utf8 }
        body.removeAll(keepingCapacity: true)
    }
}
