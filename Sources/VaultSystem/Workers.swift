import Glibc
import Synchronization

/// Threads that end before the call returns.
package enum Workers {
    /// Calls `work` for each item, at most `width` at a time, and returns the results in the items' order.
    package static func map<Item: Sendable, Value: Sendable>(
        _ items: [Item], width: Int, _ work: @escaping @Sendable (Item) -> Value
    ) -> [Value] {
        let queue = Queue<Value>(count: items.count)
        let job = Job {
            while let index = queue.take() {
                let value = work(items[index])
                queue.state.withLock { $0.values[index] = value }
            }
        }
        // The calling thread works too, so a thread that cannot be started costs only time.
        let threads = (1..<max(1, min(width, items.count))).compactMap { _ in start(job) }
        job.run()
        for thread in threads { pthread_join(thread, nil) }
        return withExtendedLifetime(job) { queue.state.withLock { $0.values.compactMap { $0 } } }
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

    private final class Queue<Value: Sendable>: Sendable {
        let state: Mutex<(next: Int, values: [Value?])>

        init(count: Int) { state = Mutex((0, [Value?](repeating: nil, count: count))) }

        func take() -> Int? {
            state.withLock { state in
                guard state.next < state.values.count else { return nil }
                state.next += 1
                return state.next - 1
            }
        }
    }
}
