import Synchronization
import VaultBroker
import VaultSystem
import VaultText

/// What the person gets to see: the file of `--log`, and refusals on standard error, since clients often hide them.
final class Journal: Sendable {
    /// One request, or one connection to a forwarded port.
    struct Subject: Sendable {
        /// The descriptor of the client's socket.
        let connection: Int32
        let port: UInt16
        var request: RequestHead?
    }

    private static let noteLimit = 20

    private let plan: BrokerPlan
    private let log: File?
    /// The requests that have left and have no reply yet. Its lock is also the log's.
    private let unanswered = Mutex<[Int32: Subject]>([:])
    private let notes = Mutex<Set<String>>([])

    /// Without `--log`, `log` is `/dev/null`.
    init(_ plan: BrokerPlan, log: File) {
        self.plan = plan
        let isUnwanted = FileStatus(path: "/dev/null").map { (try? log.status().isSameFile(as: $0)) == true } ?? false
        self.log = isUnwanted ? nil : log
    }

    func willSend(_ subject: Subject) { unanswered.withLock { $0[subject.connection] = subject } }

    func record(status: Int, of subject: Subject) {
        unanswered.withLock { unanswered in
            unanswered[subject.connection] = nil
            write(subject, status: status)
        }
    }

    func record(_ refusal: Refusal, of subject: Subject) {
        record(status: refusal.status, of: subject)
        guard !refusal.isRoutine else { return }
        let isNew = notes.withLock { $0.count < Self.noteLimit && $0.insert(refusal.message).inserted }
        if isNew { try? File.standardError.write(Bytes("vault: sandbox: \(refusal.message)\n".utf8)) }
    }

    /// A command must not keep a request out of the log by ending before the reply.
    func endProcess() {
        unanswered.withLock { unanswered in
            for subject in unanswered.values { write(subject, status: nil) }
            CurrentProcess.exit(0)
        }
    }

    private func write(_ subject: Subject, status: Int?) {
        do throws(SystemError) {
            try log?.write(plan.logLine(for: subject.request, on: subject.port, status: status, at: .now()))
        } catch {
            // No more requests may go through unseen.
            try? File.standardError.write(Bytes("vault: sandbox: \(error), so the broker stops\n".utf8))
            CurrentProcess.exit(1)
        }
    }
}
