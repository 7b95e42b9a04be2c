import VaultSystem

/// Runs an actor's jobs in order, on a thread that exists only while there are any.
final class BlockingExecutor: SerialExecutor, @unchecked Sendable {
    /// Guards everything below.
    private let lock = RecursiveLock()
    private var waiting: [UnownedJob] = []
    private var isRunning = false

    func enqueue(_ job: consuming ExecutorJob) {
        let job = UnownedJob(job)
        let wasRunning = lock.holding {
            waiting.append(job)
            return exchange(&isRunning, with: true)
        }
        if !wasRunning { DetachedThread.run { self.drain() } }
    }

    private func drain() {
        while let jobs = takeJobs() {
            for job in jobs { job.runSynchronously(on: asUnownedSerialExecutor()) }
        }
    }

    private func takeJobs() -> [UnownedJob]? {
        lock.holding {
            isRunning = !waiting.isEmpty
            return isRunning ? exchange(&waiting, with: []) : nil
        }
    }
}
