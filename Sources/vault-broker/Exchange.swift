import CCurl
import VaultBroker
import VaultEnvironment
import VaultSystem
import VaultText

/// One allowed request and its reply, streamed between the client and libcurl.
final class Exchange {
    /// A body up to this is read first, so that libcurl can send it again if a kept connection turns out to be closed.
    private static let largestHeldBody = 64 << 10
    private static let uploadBufferSize = 256 << 10
    /// After this long without a reply, a client that has closed its side is taken to be gone.
    private static let patienceMilliseconds = 5000

    private let request: RequestHead
    private let forwarding: Forwarding
    private let client: Client
    private let record: (_ status: Int) -> Void
    private var reply: ReplyRewriter
    private var isRecorded = false
    private var refusal: Refusal?
    private let start = Clock.elapsedMilliseconds()

    init(
        _ request: RequestHead, _ forwarding: Forwarding, matcher: Matcher, client: Client,
        record: @escaping (_ status: Int) -> Void
    ) {
        (self.request, self.forwarding, self.client, self.record) = (request, forwarding, client, record)
        reply = ReplyRewriter(answering: request, forwarding, matcher: matcher)
    }

    /// Returns whether the connection can carry another request. It throws only before any reply was sent.
    func run(over transport: Transport) throws(Refusal) -> Bool {
        let isSmall = request.bodyLength.map { $0 <= Self.largestHeldBody } ?? false
        let body =
            isSmall || forwarding.bodyCheck != nil ? try client.readWholeBody(limit: Forwarding.checkedBodyLimit) : nil
        try forwarding.bodyCheck?(body ?? [])
        let endpoint = forwarding.endpoint
        let handle = try transport.handle(for: endpoint.origin, isLoopback: endpoint.isLoopback, reusing: true)
        let code = perform(on: handle.raw, heldBody: body)
        if leavesNoBodyUnread { transport.giveBack(handle) }
        guard code == CURLE_OK, reply.status != nil else {
            guard reply.hasBegun else { throw refusal ?? Transport.refusal(code, from: endpoint.authority) }
            return false
        }
        reply.finish()
        return flush() && !reply.endsConnection
    }

    /// A careless server takes a body that it did not read for the start of the next request. That could have any path,
    /// and would end in the next request's credential.
    private var leavesNoBodyUnread: Bool {
        request.bodyLength == 0 || (["POST", "PUT", "PATCH"].contains(request.method) && reply.status ?? 500 < 300)
    }

    private func perform(on handle: UnsafeMutableRawPointer?, heldBody: Bytes?) -> CURLcode {
        // A name with nothing after its colon keeps libcurl's own header out, and a semicolon sends an empty one.
        let unwanted = ["accept", "content-type", "expect"].filter { name in
            !forwarding.headers.contains { $0.name == name }
        }
        let lines = forwarding.headers.map { $0.value.isEmpty ? $0.name + ";" : "\($0.name): \($0.value)" }
        var headers: UnsafeMutablePointer<curl_slist>?
        for line in lines + unwanted.map({ $0 + ":" }) { headers = curl_slist_append(headers, line) }
        defer { curl_slist_free_all(headers) }
        set_pointer(handle, CURLOPT_HTTPHEADER, headers)
        // Apart from the URL, so that nothing in it can change the host.
        set_text(handle, CURLOPT_REQUEST_TARGET, forwarding.target)
        set_text(handle, CURLOPT_CUSTOMREQUEST, request.method)
        set_number(handle, CURLOPT_HTTP_VERSION, Int(CURL_HTTP_VERSION_1_1))
        set_number(handle, CURLOPT_BUFFERSIZE, 64 << 10)
        if forwarding.replyBody == .unpacked { set_text(handle, CURLOPT_ACCEPT_ENCODING, "") }
        if let heldBody {
            if request.method == "HEAD" {
                set_number(handle, CURLOPT_NOBODY, 1)
            } else if request.announcesBody {
                set_number(handle, CURLOPT_POSTFIELDSIZE_LARGE, heldBody.count)
                set_pointer(handle, CURLOPT_COPYPOSTFIELDS, heldBody + [.nul])
            }
        } else {
            set_number(handle, CURLOPT_UPLOAD, 1)
            set_number(handle, CURLOPT_INFILESIZE_LARGE, request.bodyLength ?? -1)
            set_number(handle, CURLOPT_UPLOAD_BUFFERSIZE, Self.uploadBufferSize)
        }
        setCallbacks(on: handle)
        return withExtendedLifetime(self) { curl_easy_perform(handle) }
    }

    private func setCallbacks(on handle: UnsafeMutableRawPointer?) {
        for option in [CURLOPT_READDATA, CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA] {
            set_pointer(handle, option, Unmanaged.passUnretained(self).toOpaque())
        }
        set_data_callback(handle, CURLOPT_READFUNCTION) { start, _, count, context in
            exchange(context)?.readBody(into: UnsafeMutableRawBufferPointer(start: start, count: count))
                ?? Int(CURL_READFUNC_ABORT)
        }
        set_data_callback(handle, CURLOPT_HEADERFUNCTION) { start, _, count, context in
            exchange(context)?.take(headLine: UnsafeRawBufferPointer(start: start, count: count)) == true ? count : 0
        }
        set_data_callback(handle, CURLOPT_WRITEFUNCTION) { start, _, count, context in
            exchange(context)?.take(body: UnsafeRawBufferPointer(start: start, count: count)) == true ? count : 0
        }
        set_number(handle, CURLOPT_NOPROGRESS, 0)
        set_progress_callback(handle) { context, _, _, _, _ in exchange(context)?.isAbandoned == false ? 0 : 1 }
    }

    private var isAbandoned: Bool {
        client.isAtEndOfBody && Clock.elapsedMilliseconds() - start > Self.patienceMilliseconds && client.hasHungUp
    }

    private func readBody(into buffer: UnsafeMutableRawBufferPointer) -> Int? {
        do { return try client.readBody(into: buffer) } catch {
            refusal = error
            return nil
        }
    }

    private func take(headLine line: UnsafeRawBufferPointer) -> Bool {
        // A server may answer before it has read the body, and what is left of that is no next request.
        if reply.status == nil { reply.endsConnection = request.endsConnection || !client.isAtEndOfBody }
        do { try reply.take(headLine: line) } catch {
            refusal = error
            return false
        }
        return flush()
    }

    private func take(body chunk: UnsafeRawBufferPointer) -> Bool {
        reply.take(body: chunk)
        return flush()
    }

    private func flush() -> Bool {
        guard let status = reply.status, !reply.output.isEmpty else { return true }
        if !isRecorded { record(status) }
        isRecorded = true
        defer { reply.output.removeAll(keepingCapacity: true) }
        return client.send(reply.output)
    }
}

private func exchange(_ context: UnsafeMutableRawPointer?) -> Exchange? {
    context.map { Unmanaged<Exchange>.fromOpaque($0).takeUnretainedValue() }
}
