import VaultRemote
import VaultText

/// All that one run's broker allows. Each port on the sandbox's loopback has one purpose.
package struct BrokerPlan: Sendable {
    package enum Verdict: Sendable {
        case forward(Forwarding)
        case tunnel(HostAndPort, onlyIfPublic: Bool)
    }

    package var rules: [HostRule]
    package var services: [ServiceGrant] = []
    package var buckets: [BucketGrant] = []

    package init(rules: [HostRule]) { self.rules = rules }

    /// Where `HTTPS_PROXY` points.
    package var proxyPort: UInt16 { firstPort(besides: forwardedPorts) }
    package var unusedPort: UInt16 { firstPort(besides: forwardedPorts + httpPorts) }
    package var forwardedPorts: [UInt16] { Set(rules.filter(\.isForwarded).map(\.target.port)).sorted() }
    package var httpPorts: [UInt16] { Set([proxyPort] + services.map(\.port) + buckets.map(\.port)).sorted() }

    /// Where a connection to `port` leads, if that is a forwarded one.
    package func forwardedTarget(of port: UInt16) -> HostAndPort? {
        rules.first { $0.isForwarded && $0.target.port == port }?.target
    }

    package func speaksS3(on port: UInt16) -> Bool { buckets.contains { $0.port == port } }

    package func decide(_ request: RequestHead, on port: UInt16, at now: Timestamp) throws(Refusal) -> Verdict {
        if port == proxyPort { return try tunnel(for: request) }
        guard request.method != "CONNECT" else { throw .malformed("this port is no proxy; HTTPS_PROXY names that") }
        if let bucket = buckets.first(where: { $0.port == port }) {
            return forward(try bucket.forwarding(request, at: now))
        }
        guard let service = services.first(where: { $0.port == port && $0.isPresented(in: request) }) else {
            throw Refusal(401, "the request lacks this run's stand-in for the secret that is bound to this address")
        }
        return forward(try service.forwarding(request))
    }

    /// A server may know more of this run's secrets than the one that it is sent.
    private func forward(_ allowed: Forwarding) -> Verdict {
        var forwarding = allowed
        forwarding.secrets = services.map(\.secret) + buckets.flatMap(\.secrets)
        return .forward(forwarding)
    }

    /// One line of the log. `request` is nil where it could not be read, and on a forwarded port.
    package func logLine(for request: RequestHead?, on port: UInt16, status: Int?, at now: Timestamp) -> Bytes {
        let offered = services.filter { $0.port == port }
        let service = offered.first { request.map($0.isPresented) == true } ?? offered.first
        let bucket = buckets.first { $0.port == port }
        let address = request.flatMap { service?.address(for: $0) }
        let host = (address?.endpoint ?? bucket?.bucket.endpoint)?.authority ?? request?.authority
        let forwarded = forwardedTarget(of: port)
        let line = JSON.object([
            ("time", .string(now.iso)), ("entry", .optional(service?.entry ?? bucket?.entry)),
            ("method", .optional(forwarded == nil ? request?.method : "CONNECT")),
            ("host", .optional(forwarded?.text ?? host)), ("path", .optional(request?.path)),
            ("status", status.map(JSON.integer) ?? .null),
        ])
        return line.compact + [.lineFeed]
    }

    private func tunnel(for request: RequestHead) throws(Refusal) -> Verdict {
        guard request.method == "CONNECT", let target = HostAndPort(request.authority) else {
            throw .malformed("the proxy takes only CONNECT HOST:PORT")
        }
        let matching = rules.filter { $0.matches(target) }
        guard !matching.isEmpty else { throw .forbidden("\(target.text) is closed; \(target.option) opens it") }
        return .tunnel(target, onlyIfPublic: matching.allSatisfy(\.isWildcard))
    }

    /// Linux gives out ports below 61,000 by itself, and servers seldom choose one above.
    private func firstPort(besides taken: [UInt16]) -> UInt16 {
        (61000...UInt16.max).first { !taken.contains($0) } ?? 0
    }
}
