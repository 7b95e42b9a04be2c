import VaultSystem

/// The agent's loop. It answers one message for each connection, never waits for a client, and logs nothing.
package struct AgentServer {
    private static let mostClients = 256
    private static let patience = 30_000
    /// `poll` does not count time spent suspended, so the clock is read at least this often.
    private static let longestWait = 2000

    private let listener: LocalSocket
    private let path: String
    private let socket: FileStatus?
    private var held = HeldKeys()
    private var clients: [(socket: LocalSocket, deadline: Int)] = []
    /// The first key is still on its way when the agent starts.
    private var awaitsKeyUntil = Clock.elapsedMilliseconds() + patience

    package init(listener: File, path: String) {
        self.listener = LocalSocket(listener)
        self.path = path
        socket = FileStatus(path: path)
    }

    /// Returns once it holds nothing, or its socket is gone: `lock` could not reach it then.
    package mutating func serve() {
        while ownsSocket {
            let now = Clock.elapsedMilliseconds()
            held.expire(at: now)
            guard !held.isEmpty || now < awaitsKeyUntil else { return withdraw() }
            clients.removeAll { $0.deadline <= now }
            let wait = min(Self.longestWait, (held.nextDeadline ?? .max) - now)
            let ready = LocalSocket.readable(clients.map(\.socket) + [listener], withinMilliseconds: wait)
            for index in clients.indices.reversed() where ready[index] { answer(clients.remove(at: index).socket) }
            if ready.last == true, let client = listener.accept() {
                if clients.count == Self.mostClients { clients.removeFirst() }
                clients.append((client, Clock.elapsedMilliseconds() + Self.patience))
            }
        }
    }

    private var ownsSocket: Bool {
        guard let socket, socket.kind == .socket else { return false }
        return FileStatus(path: path)?.isSameFile(as: socket) == true
    }

    private func withdraw() { if ownsSocket { try? Path.remove(path) } }

    private mutating func answer(_ client: LocalSocket) {
        let request: AgentMessage?
        do { request = try client.receiveMessage() } catch {
            // Any reply tells a client of another version which one this is.
            if error == .otherVersion { try? client.send(.done) }
            return
        }
        guard let request else { return }
        let reply = held.answer(request, at: Clock.elapsedMilliseconds(), process: CurrentProcess.id)
        if !held.isEmpty { awaitsKeyUntil = 0 }
        if case .stop = request { withdraw() }
        try? client.send(reply)
    }
}
