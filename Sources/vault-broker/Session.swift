import VaultBroker
import VaultEnvironment
import VaultSystem
import VaultText

/// The requests of one connection, one after the other.
final class Session {
    private let client: Client
    private let broker: Broker
    private var current: Journal.Subject
    private var matchers: [String: Matcher] = [:]

    init(_ client: Client, port: UInt16, broker: Broker) {
        (self.client, self.broker) = (client, broker)
        current = Journal.Subject(connection: client.socket.descriptor, port: port)
    }

    func run() {
        let forwarded = broker.plan.forwardedTarget(of: current.port)
        do throws(Refusal) {
            if let forwarded { return try tunnel(to: forwarded, onlyIfPublic: false) }
            while let request = try client.readHead() {
                current.request = request
                guard try answer(request) else { break }
                current.request = nil
            }
        } catch {
            broker.journal.record(error, of: current)
            // A forwarded port carries some other protocol.
            guard forwarded == nil else { return }
            let hasBody = current.request?.method != "HEAD"
            _ = client.send(error.reply(asS3: broker.plan.speaksS3(on: current.port), withBody: hasBody))
        }
        client.finish()
    }

    /// Returns whether the connection can carry another request.
    private func answer(_ request: RequestHead) throws(Refusal) -> Bool {
        switch try broker.plan.decide(request, on: current.port, at: .now()) {
        case .tunnel(let target, let onlyIfPublic):
            try tunnel(to: target, onlyIfPublic: onlyIfPublic)
            return false
        case .forward(let forwarding):
            let matcher = matchers[forwarding.entry] ?? forwarding.makeMatcher()
            matchers[forwarding.entry] = matcher
            let exchange = Exchange(request, forwarding, matcher: matcher, client: client) { [broker, current] status in
                broker.journal.record(status: status, of: current)
            }
            broker.journal.willSend(current)
            return try exchange.run(over: broker.transport)
        }
    }

    private func tunnel(to target: HostAndPort, onlyIfPublic: Bool) throws(Refusal) {
        broker.journal.willSend(current)
        let tunnel = try Tunnel(to: target, onlyIfPublic: onlyIfPublic, over: broker.transport)
        broker.journal.record(status: 200, of: current)
        guard current.request == nil || client.send(Bytes("HTTP/1.1 200 Connected\r\n\r\n".utf8)) else { return }
        tunnel.join(client.socket, startingWith: Bytes(client.unread))
    }
}
