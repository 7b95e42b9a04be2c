import Synchronization
import VaultLibc

/// Work on other threads.
///
/// Dispatch cannot do this job. Where no thread can be started, as under `ulimit -u` or `ulimit -v`, it waits for ever.
/// Its threads also outlive the call, and `run --mask` forks afterwards.
package enum Workers {
    /// Calls `work` for each item, at most `width` at a time, and returns the results in the items' order.
    /// Its threads end before it returns.
    package static func map<Item: Sendable, Value: Sendable>(
        _ items: [Item], width: Int, _ work: @escaping @Sendable (Item) -> Value
    ) -> [Value] {
        let next = Atomic(0)
        // Each place is written by one thread, and read only after the join.
        nonisolated(unsafe) let values = UnsafeMutableBufferPointer<Value>.allocate(capacity: items.count)
        defer { values.deinitialize().deallocate() }
        let job = Job {
            while case let index = next.add(1, ordering: .relaxed).oldValue, index < items.count {
                values.initializeElement(at: index, to: work(items[index]))
            }
        }
        // The calling thread works too, so a thread that cannot be started costs only time.
        let threads = (1..<max(1, min(width, items.count))).compactMap { _ in start(job) }
        if let first = threads.first { shim_start_elsewhere(first) }
        job.run()
        for thread in threads { pthread_join(thread, nil) }
        return Array(values)
    }

    /// Starts a thread that nobody waits for.
    package static func detach(_ work: @escaping @Sendable () -> Void) throws(SystemError) {
        guard let thread = start(Job(work)) else { throw SystemError("start", "a thread", code: EAGAIN) }
        pthread_detach(thread)
    }

    /// Work that goes on beside the caller's. Its thread ends before `value` returns, or when this is dropped.
    package final class Meanwhile<Value: Sendable> {
        private let result = Box()
        private let work: @Sendable () -> Value
        private var thread: pthread_t?

        private final class Box: Sendable { let value = Mutex<Value?>(nil) }

        package init(_ work: @escaping @Sendable () -> Value) {
            self.work = work
            thread = start(Job { [result] in result.value.withLock { $0 = work() } })
            if let thread { shim_start_elsewhere(thread) }
        }

        deinit { join() }

        /// Where no thread could be started, the work is done now.
        package func value() -> Value {
            join()
            return result.value.withLock { $0 } ?? work()
        }

        private func join() { if let thread = thread.take() { pthread_join(thread, nil) } }
    }

    private static func start(_ job: Job) -> pthread_t? {
        let retained = Unmanaged.passRetained(job)
        var thread = pthread_t.blank
        // macOS declares the pointer as never null, and Linux does not.
        let code = pthread_create(
            &thread, nil,
            { given in
                if let pointer = given as UnsafeMutableRawPointer? {
                    Unmanaged<Job>.fromOpaque(pointer).takeRetainedValue().run()
                }
                return nil
            }, retained.toOpaque())
        guard code != 0 else { return thread }
        retained.release()
        return nil
    }

    private final class Job: Sendable {
        let run: @Sendable () -> Void

        init(_ run: @escaping @Sendable () -> Void) { self.run = run }
    }
}
