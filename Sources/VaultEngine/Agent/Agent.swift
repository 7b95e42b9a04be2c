import VaultCrypto
import VaultSystem

/// The way to this user's agent, which need not be running.
package struct Agent: Sendable {
    /// The hidden command that serves.
    package static let command = "agent"
    private static let patienceSeconds = 10
    /// A reply with a key fits the smallest kind of locked memory, which costs no system call.
    private static let largestKeyReply = 128

    private let folder: String?
    private let variables: Variables

    /// Without a runtime folder the socket lies with the local state, where no other user can claim its name first.
    package init(_ setup: Setup) {
        variables = setup.variables
        if let runtime = variables["XDG_RUNTIME_DIR"], Path.isAbsolute(runtime),
            FileStatus(path: runtime)?.owner == CurrentProcess.user
        {
            folder = Path.join(runtime, "vault")
        } else {
            folder = setup.stateFolder.map { Path.join($0, "agent") }
        }
    }

    /// The key held for a vault, with its pin. An agent that is missing or unusable holds none.
    package func identity(for vault: Bytes32, matching publicKey: PublicKey? = nil) -> Identity? {
        guard case .key(let identity) = try? ask(.find(vault: vault, publicKey), limit: Self.largestKeyReply),
            publicKey == nil || identity.key.publicKey == publicKey
        else { return nil }
        return identity
    }

    /// As `identity`, but it does not count as use.
    func peek(at vault: Bytes32) -> Identity? {
        if case .key(let identity) = try? ask(.peek(vault: vault), limit: Self.largestKeyReply) {
            identity
        } else {
            nil
        }
    }

    /// What it holds. Asking does not count as use.
    package func report() throws(AgentError) -> (process: Int?, vaults: [UnlockedVault]) {
        var report: (process: Int?, vaults: [UnlockedVault]) = (nil, [])
        while case .description(let vault, let process) = try ask(.describe(index: report.vaults.count)) {
            report.process = process
            report.vaults.append(vault)
        }
        return report
    }

    /// Makes it forget every key and end. Returns whether one was running.
    @discardableResult
    package func stop() throws(AgentError) -> Bool {
        do { return try ask(.stop) != nil } catch .otherVersion { return true }
    }

    /// Hands over a key, and starts this binary as the agent if none of this version runs. Not for a host program.
    package func hold(_ identity: Identity, for vault: UnlockedVault) throws(AgentError) {
        guard let folder else { throw .noFolder }
        let lock: LockedFolder
        do {
            try Path.makeFolders(folder)
            lock = try LockedFolder(folder)
        } catch { throw .system(error) }
        defer { withExtendedLifetime(lock) {} }
        guard let path = try socketPath() else { throw .noFolder }
        do {
            if try ask(.hold(identity, vault)) != nil { return }
        } catch .otherVersion { try stop() }
        do {
            // It lives long, so it gets no more of this environment than it needs to start.
            let kept = variables.itemsWithoutKeys.filter { $0.starts(with: "LD_LIBRARY_PATH=".utf8) }
            try CurrentProcess.startInBackground(
                [Self.command, path], input: LocalSocket.listening(at: path).file, variables: Variables(items: kept))
        } catch { throw .system(error) }
        guard try ask(.hold(identity, vault)) != nil else { throw .notAnswering }
    }

    /// Nil where the folder does not exist.
    private func socketPath() throws(AgentError) -> String? {
        guard let folder, let status = FileStatus(path: folder, followingLinks: false) else { return nil }
        // Root may run with a user's HOME. The folder is then that user's, and root's agent has a socket of its own.
        let isOwn = status.owner == CurrentProcess.user
        guard status.kind == .folder, isOwn || CurrentProcess.user == CurrentProcess.root,
            status.permissions & 0o077 == 0
        else {
            throw .unsafeFolder(path: folder)
        }
        return Path.join(folder, isOwn ? "socket" : "socket-root")
    }

    /// Nil where no agent runs, or it ended meanwhile.
    private func ask(_ request: AgentMessage, limit: Int = AgentMessage.largest) throws(AgentError) -> AgentMessage? {
        guard let path = try socketPath(), Path.exists(path) else { return nil }
        let socket: LocalSocket?
        do { socket = try LocalSocket.connected(to: path, waitingSeconds: Self.patienceSeconds) } catch {
            throw AgentError(error)
        }
        do { try socket?.send(request) } catch .system(let error) where error.isDisconnected { return nil } catch {
            throw error
        }
        return try socket?.receiveMessage(limit: limit)
    }
}
