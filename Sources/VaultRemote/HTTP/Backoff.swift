import VaultCrypto
import VaultSystem

/// Waits that double, with jitter so that clients which collided once do not collide again.
package struct Backoff: Sendable {
    private let firstMilliseconds: Int
    private let longestMilliseconds: Int
    let sleep: @Sendable (_ milliseconds: Int) -> Void

    package init(
        firstMilliseconds: Int = 250, longestMilliseconds: Int = 4000,
        sleep: @escaping @Sendable (Int) -> Void = Clock.sleep
    ) {
        self.firstMilliseconds = firstMilliseconds
        self.longestMilliseconds = longestMilliseconds
        self.sleep = sleep
    }

    /// Waits after the failure of `attempt`, counted from 1. The store's own wish is met up to the longest wait.
    package func wait(after attempt: Int, askedSeconds: Int? = nil) {
        let ceiling = min(firstMilliseconds << min(attempt - 1, 16), longestMilliseconds)
        let asked = min(max(askedSeconds ?? 0, 0), longestMilliseconds / 1000) * 1000
        sleep(max(ceiling / 2, asked) + Int(Random.number(below: UInt32(ceiling / 2 + 1))))
    }
}
