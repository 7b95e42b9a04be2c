/// Signs and sends requests to one bucket, again where the fault may pass.
package struct S3Client: Sendable {
    private static let attempts = 5

    package let bucket: Bucket
    package let backoff: Backoff
    private let transport: any HTTPTransport

    package init(_ bucket: Bucket, transport: any HTTPTransport, backoff: Backoff = Backoff()) {
        (self.bucket, self.transport, self.backoff) = (bucket, transport, backoff)
    }

    /// Returns if the key can list the bucket. That proves read access only.
    package func check() throws(RemoteError) {
        let response = try send(bucket.listing)
        guard response.status == 200 else { throw RemoteError(response) }
        // A captive portal or a web site also answers 200.
        guard response.hasElement(bucket.name == nil ? "ListAllMyBucketsResult" : "ListBucketResult") else {
            throw .notS3
        }
    }

    /// Repeating is safe: every write is conditional, so one whose reply was lost is refused the second time.
    /// A reply that `isFinal` is left to the caller.
    func send(_ request: HTTPRequest, isFinal: (HTTPResponse) -> Bool = { _ in false }) throws(RemoteError)
        -> HTTPResponse
    {
        for attempt in 1..<Self.attempts {
            do {
                let response = try sendOnce(request)
                let isFault = response.status >= 500 && response.status != 501
                guard isFault || response.isThrottled || response.isCollision, !isFinal(response) else {
                    return response
                }
                backoff.wait(after: attempt, askedSeconds: response.retrySeconds)
            } catch {
                guard case .unreachable(_, .interrupted) = error else { throw error }
                backoff.wait(after: attempt)
            }
        }
        return try sendOnce(request)
    }

    private func sendOnce(_ request: HTTPRequest) throws(RemoteError) -> HTTPResponse {
        try transport.send(bucket.signer.signed(request, at: .now()))
    }
}
