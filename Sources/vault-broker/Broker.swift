import CSandbox
import Synchronization
import VaultBroker
import VaultLibc
import VaultSystem
import VaultText

/// Takes the sandbox's listening sockets, and serves each connection on a thread of its own.
final class Broker: Sendable {
    private static let connectionLimit = 512

    let plan: BrokerPlan
    let journal: Journal
    let transport: Transport
    private let connectionCount = Atomic(0)

    init() throws(SystemError) {
        guard !File.standardInput.isTerminal,
            let plan = BrokerPlan(decoding: try File.standardInput.readAll(limit: 1 << 28))
        else { throw SystemError("read", "a plan of this release", code: EPROTO) }
        self.plan = plan
        journal = Journal(plan, log: try File(owning: BrokerDescriptor.log, name: "the log"))
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        sandbox_raise_descriptor_limit()
        transport = Transport(variables: .process)
    }

    /// Ends the process once `vault` has gone, however that ended.
    func serve() throws(SystemError) {
        let lifeline = try File(owning: BrokerDescriptor.lifeline, name: "the pipe from vault")
        guard let listeners = try receiveListeners() else { return }
        while true {
            let ready = try File.readable(listeners.map(\.socket) + [lifeline], withinMilliseconds: nil)
            if ready.last == true { journal.endProcess() }
            for (listener, isReady) in zip(listeners, ready) where isReady { accept(on: listener) }
        }
    }

    private typealias Listener = (socket: File, port: UInt16)

    /// Nil if the sandbox was not built. Otherwise its first process is told that the command may start.
    private func receiveListeners() throws(SystemError) -> [Listener]? {
        let channel = try File(owning: BrokerDescriptor.listeners, name: "the socket from the sandbox")
        var listeners: [Listener] = []
        var port: UInt16 = 0
        while case let socket = sandbox_receive_listener(channel.descriptor, &port), socket != -1 {
            _ = fcntl(socket, F_SETFL, O_NONBLOCK)
            listeners.append((try File(owning: socket, name: "a listener"), port))
        }
        return (try? channel.write([1])) == nil ? nil : listeners
    }

    private func accept(on listener: Listener) {
        let descriptor = sandbox_accept(listener.socket.descriptor)
        guard descriptor != -1, let socket = try? File(owning: descriptor, name: "a connection") else {
            // Out of descriptors, the listener stays readable.
            return Clock.sleep(milliseconds: 10)
        }
        let port = listener.port
        let hasRoom = connectionCount.add(1, ordering: .relaxed).newValue <= Self.connectionLimit
        let work: @Sendable () -> Void = {
            Session(Client(socket), port: port, broker: self).run()
            self.connectionCount.subtract(1, ordering: .relaxed)
        }
        guard !hasRoom || (try? Workers.detach(work)) == nil else { return }
        connectionCount.subtract(1, ordering: .relaxed)
        let refusal = Refusal(503, "too many connections are open; the limit is \(Self.connectionLimit)")
        journal.record(refusal, of: Journal.Subject(connection: descriptor, port: port))
        try? socket.write(refusal.reply(asS3: plan.speaksS3(on: port), withBody: true))
    }
}
