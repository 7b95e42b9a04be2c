import Glibc

/// A thread that nobody waits for, for work that blocks.
package final class DetachedThread {
    private let work: @Sendable () -> Void

    private init(_ work: @escaping @Sendable () -> Void) { self.work = work }

    /// Where no thread can be started, the caller does the work.
    package static func run(_ work: @escaping @Sendable () -> Void) {
        let job = Unmanaged.passRetained(DetachedThread(work))
        var thread = pthread_t()
        let code = pthread_create(
            &thread, nil,
            { pointer in
                if let pointer { Unmanaged<DetachedThread>.fromOpaque(pointer).takeRetainedValue().work() }
                return nil
            }, job.toOpaque())
        guard code == 0 else { return job.takeRetainedValue().work() }
        pthread_detach(thread)
    }
}
