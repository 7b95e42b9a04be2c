import CSandbox
import VaultBroker
import VaultLibc
import VaultSystem
import VaultText

/// Process 1 of a sandbox. It gives the broker its sockets, starts the command, and reports how that ends. When it
/// exits, the kernel ends all else in the sandbox.
struct FirstProcess {
    /// What `vault` opens for it. Descriptor 2 is at first a pipe, on which a failure to start is reported.
    enum Descriptor {
        static let orders: Int32 = 3
        static let channel: Int32 = 4
        static let broker: Int32 = 5
        static let standardError: Int32 = 6
        static let firstFree: Int32 = 7
    }

    private let command: [Bytes]
    private let variables: [Bytes]
    /// Each is `PORT`, or `PORT PATH` for a Unix socket.
    private let listeners: [Bytes]
    private let channel: Channel

    /// The variables travel here and not in bubblewrap's arguments, which other users can read.
    static func orders(for command: [Bytes], with provisions: Provisions, in folder: String) -> Bytes {
        let ports = (provisions.plan.httpPorts + provisions.plan.forwardedPorts).map { String($0) }
        let listeners = ports + provisions.sockets.map { "\($0.port) \($0.path)" }
        let variables = provisions.list.applied(to: [Bytes("PWD=\(folder)".utf8)])
        return Records.encode([command, variables, listeners.map { Bytes($0.utf8) }])
    }

    init() throws(SystemError) {
        guard getpid() == 1,
            let records = Records.decode(
                try File(owning: Descriptor.orders, name: "the orders").readAll(limit: 1 << 28)),
            records.count == 3
        else { throw SystemError("start", "a sandbox from here", code: EPERM) }
        (command, variables, listeners) = (records[0], records[1], records[2])
        channel = Channel(socket: try File(owning: Descriptor.channel, name: "the socket to vault"))
    }

    /// Returns only in the child, with the reason why it could not become the command.
    func run() throws(SystemError) -> SystemError {
        let broker = try File(owning: Descriptor.broker, name: "the socket to the broker")
        let isHandedOver = try handOverListeners(to: broker)
        guard sandbox_forbid_calls() == 0 else { throw SystemError("filter", "system calls", code: errno) }
        let signals = try SignalWatch([SIGCHLD, SIGTTOU])
        let terminal = [STDIN_FILENO, STDOUT_FILENO, Descriptor.standardError].first { isatty($0) == 1 }
        if let terminal { _ = ioctl(terminal, UInt(TIOCSCTTY), 0) }
        // The broker has had the time since to wake up and answer.
        guard isHandedOver, (try? broker.read(atMost: 1)) == [1] else {
            channel.send(.brokerFailed)
            CurrentProcess.exit(1)
        }
        let child = shim_fork()
        guard child != -1 else { throw SystemError("start", "the command", code: errno) }
        // Both do it, so that it is done whichever runs first.
        setpgid(child, child)
        if child == 0, let terminal { tcsetpgrp(terminal, getpid()) }
        dup2(Descriptor.standardError, STDERR_FILENO)
        guard child != 0 else { return becomeCommand() }
        close(STDIN_FILENO)
        return try attend(to: child, signals)
    }

    private func handOverListeners(to broker: File) throws(SystemError) -> Bool {
        for listener in listeners {
            let words = listener.split(separator: .space, maxSplits: 1).map { String(decoding: $0, as: UTF8.self) }
            let port = UInt16(words[0]) ?? 0
            let socket = words.count == 2 ? sandbox_listen_at(words[1]) : sandbox_listen_on_loopback(port, false)
            guard socket != -1 else { throw SystemError("listen on", "port \(port)", code: errno) }
            // Some clients look for localhost there alone. The kernel may have no IPv6.
            let second = words.count == 2 ? -1 : sandbox_listen_on_loopback(port, true)
            for descriptor in [socket, second] where descriptor != -1 {
                defer { close(descriptor) }
                guard sandbox_send_listener(broker.descriptor, descriptor, port) == 0 else { return false }
            }
        }
        return shutdown(broker.descriptor, Int32(SHUT_WR)) == 0
    }

    private func becomeCommand() -> SystemError {
        var none = sigset_t()
        sigemptyset(&none)
        sigprocmask(SIG_SETMASK, &none, nil)
        // Whatever else was open in `vault` could be a way out.
        CurrentProcess.closeInherited()
        return CurrentProcess.replace(with: command, variables: variables)
    }

    private func attend(to child: Int32, _ signals: SignalWatch) throws(SystemError) -> SystemError {
        while true {
            if try File.readable([channel.socket, signals.file], withinMilliseconds: nil)[0] {
                guard let message = channel.receive() else { CurrentProcess.exit(1) }
                kill(message.kind == .signalGroup ? -child : child, message.number)
            }
            while signals.next() != nil {}
            var status: Int32 = 0
            while case let changed = waitpid(-1, &status, WNOHANG | WUNTRACED), changed > 0 {
                guard changed == child else { continue }
                let isStopped = status & 0xff == 0x7f
                channel.send(isStopped ? .stopped : .ended, status)
                if !isStopped { CurrentProcess.exit(0) }
            }
        }
    }
}
