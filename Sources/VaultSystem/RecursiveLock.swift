import VaultLibc

/// A lock that its holder may take again, for code that calls back into the host program.
///
/// Dispatch cannot do this: a queue that is entered twice traps. `NSRecursiveLock` is not in FoundationEssentials.
package final class RecursiveLock: @unchecked Sendable {
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)

    package init() {
        var attributes = pthread_mutexattr_t()
        pthread_mutexattr_init(&attributes)
        defer { pthread_mutexattr_destroy(&attributes) }
        pthread_mutexattr_settype(&attributes, Int32(PTHREAD_MUTEX_RECURSIVE))
        pthread_mutex_init(mutex, &attributes)
    }

    deinit {
        pthread_mutex_destroy(mutex)
        mutex.deallocate()
    }

    package func acquire() { pthread_mutex_lock(mutex) }
    package func release() { pthread_mutex_unlock(mutex) }
}
