import VaultBroker
import VaultLibc
import VaultRemote
import VaultSystem
import VaultText

/// Runs a command within walls, beside its broker. This process stays outside, between the command and the user.
package enum Confinement {
    /// The hidden command that calls `becomeFirstProcess`.
    package static let insideCommand = "sandbox-init"
    private static var watchedSignals: [Int32] {
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGTSTP, SIGCONT]
    }

    /// This program and its broker, which lies in `libexec` once installed, and beside it after a build.
    package static func ownPrograms() throws -> [String] {
        let program = try CurrentProcess.executablePath()
        let folder = Path.folder(of: program)
        let places = [
            "\(Path.folder(of: folder))/libexec/\(Path.name(of: program))/vault-broker", folder + "/vault-broker",
        ]
        guard let broker = places.first(where: Path.exists) else { throw SandboxError.noBroker }
        return [program, broker]
    }

    package static func run(
        _ command: [Bytes], with provisions: Provisions, within walls: Walls, log: String?, variables: Variables
    ) throws -> ChildProcess.Ending {
        let signals = try SignalWatch(watchedSignals)
        let terminal = try TerminalRelay()
        let streams = try [File.standardInput, .standardOutput, .standardError].map { stream in
            guard let status = try? stream.status() else { return try File.reading("/dev/null") }
            guard status.kind != .folder else { throw SandboxError.streamIsFolder }
            // With `--key-file /dev/stdin`, the command could rewind its input.
            if walls.keyFiles.contains(where: status.isSameFile) { return try File.reading("/dev/null") }
            return stream.isTerminal ? terminal?.inside ?? stream : stream
        }
        let lifeline = try File.pipe()
        let started = try start(
            command, with: provisions, within: walls, streams: streams, variables: variables,
            brokerFiles: [
                BrokerDescriptor.lifeline: lifeline.reader,
                BrokerDescriptor.log: File.appending(to: log ?? "/dev/null"),
            ])
        // Held open here, a pipe's writer would not notice that the command has closed it.
        if !File.standardInput.isTerminal { close(STDIN_FILENO) }
        let report = try attend(to: started.channel, signals, terminal)
        // With no log to finish, the broker can go while the walls come down.
        if log == nil, report != nil { kill(started.broker.id, SIGKILL) }
        let ending = try started.bubblewrap.wait()
        // The broker then logs what is still unanswered, and ends.
        try? lifeline.writer.write([1])
        if log == nil { started.broker.stop() } else { _ = try? started.broker.wait() }
        withExtendedLifetime(lifeline) {}
        terminal?.release()
        if let report, report.kind == .ended { return ChildProcess.Ending(waitStatus: report.number) }
        if report?.kind == .brokerFailed { throw SandboxError.brokerFailed }
        let said = try started.complaints.read(atMost: 1024).prefix { $0 != .lineFeed }
        guard said.isEmpty else { throw SandboxError.wallsFailed(String(decoding: said, as: UTF8.self)) }
        guard case .killed = ending else { throw SandboxError.wallsFailed("its first process ended without a word") }
        return ending
    }

    /// Returns only the reason why the command could not be run.
    package static func becomeFirstProcess() throws -> SystemError { try FirstProcess().run() }

    /// Each gets a session of its own, so that only this process hears the user's signals.
    private static func start(
        _ command: [Bytes], with provisions: Provisions, within walls: Walls, streams: [File], variables: Variables,
        brokerFiles: [Int32: File]
    ) throws -> (bubblewrap: ChildProcess, broker: ChildProcess, channel: Channel, complaints: File) {
        let bubblewrap = try Bubblewrap(walls, files: provisions.files)
        let (listeners, channel, complaints) = try (Channel.socketPair(), Channel.socketPair(), File.pipe())
        typealias Descriptor = FirstProcess.Descriptor
        var files = bubblewrap.files
        for (number, stream) in zip([STDIN_FILENO, STDOUT_FILENO, Descriptor.standardError], streams) {
            files[number] = stream
        }
        files[STDERR_FILENO] = complaints.writer
        files[Descriptor.orders] = try File.secretInput(
            FirstProcess.orders(for: command, with: provisions, in: walls.workingFolder))
        files[Descriptor.channel] = channel.1
        files[Descriptor.broker] = listeners.1
        let child = try ChildProcess(
            bubblewrap.arguments, variables: Variables([:]), files: files, folder: "/", inNewSession: true)

        // The broker loads while the walls go up. Without its word, the first process starts no command.
        files = brokerFiles
        files[STDIN_FILENO] = try File.secretInput(provisions.plan.encoded)
        files[STDOUT_FILENO] = try File.updating("/dev/null")
        files[STDERR_FILENO] = streams[2]
        files[BrokerDescriptor.listeners] = listeners.0
        let broker = try ChildProcess(
            [ownPrograms()[1]], variables: Curl.settings(in: variables), files: files, folder: "/", inNewSession: true)
        return (child, broker, Channel(socket: channel.0), complaints.reader)
    }

    /// Passes signals and keys inward until the first process has gone, and returns its last word.
    private static func attend(to channel: Channel, _ signals: SignalWatch, _ terminal: TerminalRelay?)
        throws
        -> (kind: Channel.Kind, number: Int32)?
    {
        while true {
            let sources = [channel.socket, signals.file]
            if try (terminal?.relay(untilReadable: sources) ?? File.readable(sources, withinMilliseconds: nil))[0] {
                let message = channel.receive()
                guard message?.kind == .stopped else { return message }
                // Ctrl-Z went to the command's terminal, so the rest of the user's job has yet to hear of it.
                if terminal?.hasKeyboard == true { kill(0, SIGTSTP) }
            }
            while let (number, isFromTerminal) = signals.next() {
                switch number {
                case SIGWINCH where terminal != nil: terminal?.copySize()
                case SIGTSTP: suspend(channel, terminal)
                default: channel.send(isFromTerminal || number == SIGCONT ? .signalGroup : .signalCommand, number)
                }
            }
        }
    }

    private static func suspend(_ channel: Channel, _ terminal: TerminalRelay?) {
        channel.send(.signalGroup, SIGTSTP)
        terminal?.release()
        // Where no shell could resume this process, the kernel ignores the signal.
        var stop = sigset_t()
        sigemptyset(&stop)
        sigaddset(&stop, SIGTSTP)
        raise(SIGTSTP)
        sigprocmask(SIG_UNBLOCK, &stop, nil)
        sigprocmask(SIG_BLOCK, &stop, nil)
        terminal?.copySize()
        channel.send(.signalGroup, SIGCONT)
    }
}
