import CSandbox
import VaultLibc
import VaultSystem

/// The messages between `vault` outside and the sandbox's first process.
struct Channel {
    enum Kind: Int32 {
        // Inward, with a signal's number.
        case signalCommand, signalGroup
        // Outward. `ended` comes with the status of `waitpid`.
        case brokerFailed, stopped, ended
    }

    let socket: File

    static func socketPair() throws(SystemError) -> (File, File) {
        var ends: [Int32] = [0, 0]
        guard sandbox_socket_pair(&ends) == 0 else { throw SystemError("create", "a socket", code: errno) }
        return (try File(owning: ends[0], name: "a socket"), try File(owning: ends[1], name: "a socket"))
    }

    /// If the other side has gone, the next `receive` says so.
    func send(_ kind: Kind, _ number: Int32 = 0) {
        _ = VaultLibc.send(socket.descriptor, [kind.rawValue, number], 8, Int32(MSG_NOSIGNAL))
    }

    /// Nil once the other side has gone.
    func receive() -> (kind: Kind, number: Int32)? {
        var message: [Int32] = [0, 0]
        var count = recv(socket.descriptor, &message, 8, 0)
        // This is reported once, ahead of the last messages, where the other side left some of ours unread.
        if count == -1, errno == ECONNRESET { count = recv(socket.descriptor, &message, 8, 0) }
        return count == 8 ? Kind(rawValue: message[0]).map { ($0, message[1]) } : nil
    }
}

/// Signals, taken as input.
struct SignalWatch {
    let file: File

    init(_ numbers: [Int32]) throws(SystemError) {
        let descriptor = sandbox_watch_signals(numbers, Int32(numbers.count))
        guard descriptor != -1 else { throw SystemError("watch", "signals", code: errno) }
        file = try File(owning: descriptor, name: "signals")
    }

    /// Nil while none is pending.
    func next() -> (number: Int32, isFromTerminal: Bool)? {
        var isFromTerminal = false
        let number = sandbox_next_signal(file.descriptor, &isFromTerminal)
        return number == -1 ? nil : (number, isFromTerminal)
    }
}
