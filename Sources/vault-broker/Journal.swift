import Synchronization
import VaultBroker
import VaultSystem
import VaultText

/// What the person gets to see: the file of `--log`, and refusals on standard error, since clients often hide them.
final class Journal: Sendable {
    private static let noteLimit = 20

    private let plan: BrokerPlan
    private let log: Mutex<File?>
    private let notes = Mutex<Set<String>>([])

    /// Without `--log`, `log` is `/dev/null`.
    init(_ plan: BrokerPlan, log: File) {
        self.plan = plan
        let nowhere = FileStatus(path: "/dev/null")
        let isUnwanted = nowhere.map { (try? log.status().isSameFile(as: $0)) == true } ?? false
        self.log = Mutex(isUnwanted ? nil : log)
    }

    func record(status: Int, of request: RequestHead?, on port: UInt16) {
        log.withLock { log in
            do throws(SystemError) {
                try log?.write(plan.logLine(for: request, on: port, status: status, at: .now()))
            } catch {
                // A request that the log cannot show must not go through unseen.
                try? File.standardError.write(Bytes("vault: sandbox: \(error), so the broker stops\n".utf8))
                CurrentProcess.exit(1)
            }
        }
    }

    func record(_ refusal: Refusal, of request: RequestHead?, on port: UInt16) {
        record(status: refusal.status, of: request, on: port)
        // Clients such as git try without their login first.
        guard refusal.status != 401 else { return }
        let isNew = notes.withLock { $0.count < Self.noteLimit && $0.insert(refusal.message).inserted }
        if isNew { try? File.standardError.write(Bytes("vault: sandbox: \(refusal.message)\n".utf8)) }
    }
}
