import Dispatch

/// Runs an actor's jobs on a queue, where they may block. Only on Apple's systems is a queue an executor by itself.
final class BlockingExecutor: SerialExecutor {
    private let queue = DispatchQueue(label: "VaultKit.store")

    func enqueue(_ job: consuming ExecutorJob) {
        let job = UnownedJob(job)
        queue.async { job.runSynchronously(on: self.asUnownedSerialExecutor()) }
    }
}
