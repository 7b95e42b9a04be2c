import VaultBroker
import VaultEnvironment
import VaultSystem
import VaultText

/// The requests of one connection, one after the other.
final class Session {
    private let client: Client
    private let port: UInt16
    private let broker: Broker
    private var matchers: [String: Matcher] = [:]

    init(_ client: Client, port: UInt16, broker: Broker) {
        (self.client, self.port, self.broker) = (client, port, broker)
    }

    func run() {
        var request: RequestHead?
        let forwarded = broker.plan.forwardedTarget(of: port)
        do throws(Refusal) {
            if let forwarded { return try tunnel(to: forwarded, onlyIfPublic: false, for: nil) }
            while let head = try client.readHead() {
                request = head
                guard try answer(head) else { break }
                request = nil
            }
        } catch {
            broker.journal.record(error, of: request, on: port)
            // A forwarded port carries some other protocol.
            guard forwarded == nil else { return }
            _ = client.send(error.reply(asS3: broker.plan.speaksS3(on: port), withBody: request?.method != "HEAD"))
        }
        client.finish()
    }

    /// Returns whether the connection can carry another request.
    private func answer(_ request: RequestHead) throws(Refusal) -> Bool {
        switch try broker.plan.decide(request, on: port, at: .now()) {
        case .tunnel(let target, let onlyIfPublic):
            try tunnel(to: target, onlyIfPublic: onlyIfPublic, for: request)
            return false
        case .forward(let forwarding):
            let matcher = matchers[forwarding.entry] ?? forwarding.makeMatcher()
            matchers[forwarding.entry] = matcher
            let exchange = Exchange(request, forwarding, matcher: matcher, client: client) { [broker, port] status in
                broker.journal.record(status: status, of: request, on: port)
            }
            return try exchange.run(over: broker.transport)
        }
    }

    private func tunnel(to target: HostAndPort, onlyIfPublic: Bool, for request: RequestHead?) throws(Refusal) {
        let tunnel = try Tunnel(to: target, onlyIfPublic: onlyIfPublic, over: broker.transport)
        broker.journal.record(status: 200, of: request, on: port)
        guard request == nil || client.send(Bytes("HTTP/1.1 200 Connected\r\n\r\n".utf8)) else { return }
        tunnel.join(client.socket, startingWith: Bytes(client.unread))
    }
}
