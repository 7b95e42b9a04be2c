import VaultText

extension RemoteError {
    /// Stores refuse a signature made more than 15 minutes from their own time.
    private static let allowedSkew: Int64 = 900

    /// What a reply that is not the hoped-for one means. R2, AWS and MinIO each have their own words for it.
    package init(_ response: HTTPResponse, now: Timestamp = .now()) {
        let skew = response.date.map { now.seconds - $0.seconds }.flatMap { abs($0) > Self.allowedSkew ? $0 : nil }
        let code = response.errorCode
        switch (response.status, code) {
        case (_, "RequestTimeTooSkewed"), (_, "ExpiredRequest"), (_, "RequestExpired"):
            self = .wrongClock(secondsAhead: skew)
        case (403, "AccessDenied") where skew != nil, (403, "SignatureDoesNotMatch") where skew != nil:
            self = .wrongClock(secondsAhead: skew)
        case (_, "SignatureDoesNotMatch"): self = .wrongSecret
        case (401, _), (_, "InvalidAccessKeyId"): self = .unknownKey
        case (400, "InvalidArgument") where response.mentions("X-Amz-Security-Token"): self = .badSessionToken
        // R2's answer to a key id of the wrong length.
        case (400, "InvalidArgument") where response.mentions("access key"): self = .unknownKey
        case (_, "ExpiredToken"), (_, "InvalidToken"), (_, "InvalidTokenId"): self = .badSessionToken
        case (_, "NotEntitled"): self = .notEntitled
        case (_, "AccessDenied"), (_, "AllAccessDisabled"): self = .denied
        case (_, "NoSuchBucket"), (_, "InvalidBucketName"): self = .noSuchBucket
        case (_, "PermanentRedirect"), (_, "InvalidRegionName"), (_, "InvalidRegion"): self = .wrongRegion
        case (_, "AuthorizationHeaderMalformed") where response.mentions("region"): self = .wrongRegion
        case (429, _), (_, "SlowDown"): self = .throttled
        case (_, "ObjectLockedByBucketPolicy"): self = .objectLocked
        case _ where response.isCollision: self = .busy
        default: self = .refused(status: response.status, code: code)
        }
    }
}

extension HTTPResponse {
    /// The `Code` of an S3 error, if it is a plain word. The rest of the reply may echo the request.
    var errorCode: String? {
        guard let rest = text(after: "<Code>") else { return nil }
        let word = rest.prefix(while: \.isASCIIAlphanumeric)
        guard (1...48).contains(word.count), rest.dropFirst(word.count).starts(with: "</".utf8) else { return nil }
        return String(decoding: word, as: UTF8.self)
    }

    /// The write ran into another one, and its condition was never judged.
    var isCollision: Bool { status == 409 && ["ConditionalRequestConflict", "OperationAborted"].contains(errorCode) }

    var isThrottled: Bool { status == 429 || errorCode == "SlowDown" && status == 503 }

    func hasElement(_ name: String) -> Bool { mentions("<" + name) }

    fileprivate func mentions(_ words: String) -> Bool { text(after: words) != nil }

    private func text(after marker: String) -> ArraySlice<UInt8>? {
        let start = body.prefix(4096)
        return start.indices.first { start[$0...].starts(with: marker.utf8) }.map { start[($0 + marker.utf8.count)...] }
    }

    /// Reads `Fri, 24 May 2013 00:00:00 GMT`.
    fileprivate var date: Timestamp? {
        let months: [Substring] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
        guard let parts = self["date"]?.split(separator: " "), parts.count == 6,
            let month = months.firstIndex(of: parts[2])
        else { return nil }
        return Timestamp(iso: "\(parts[3])-\(month < 9 ? "0" : "")\(month + 1)-\(parts[1])T\(parts[4])Z")
    }
}
