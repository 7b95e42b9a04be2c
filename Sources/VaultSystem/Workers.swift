import Glibc
import Synchronization

/// Threads that end before the call returns.
///
/// Dispatch cannot do this job. Where no thread can be started, as under `ulimit -u` or `ulimit -v`, it waits for ever.
/// Its threads also outlive the call, and `run --mask` forks afterwards.
package enum Workers {
    /// Calls `work` for each item, at most `width` at a time, and returns the results in the items' order.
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
        job.run()
        for thread in threads { pthread_join(thread, nil) }
        return withExtendedLifetime(job) { Array(values) }
    }

    private static func start(_ job: Job) -> pthread_t? {
        var thread = pthread_t()
        let code = pthread_create(
            &thread, nil,
            { pointer in
                if let pointer { Unmanaged<Job>.fromOpaque(pointer).takeUnretainedValue().run() }
                return nil
            }, Unmanaged.passUnretained(job).toOpaque())
        return code == 0 ? thread : nil
    }

    private final class Job: Sendable {
        let run: @Sendable () -> Void

        init(_ run: @escaping @Sendable () -> Void) { self.run = run }
    }
}
