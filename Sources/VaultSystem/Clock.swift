import VaultLibc
import VaultText

package enum Clock {
    package static func unixSeconds() -> Int64 { Int64(read(CLOCK_REALTIME).tv_sec) }

    /// Time since boot. It never goes back, and it counts time spent suspended.
    package static func elapsedMilliseconds() -> Int {
        let now = read(countingSleep)
        return now.tv_sec * 1000 + now.tv_nsec / 1_000_000
    }

    package static func sleep(milliseconds: Int) {
        var wanted = timespec(tv_sec: milliseconds / 1000, tv_nsec: milliseconds % 1000 * 1_000_000)
        var left = timespec()
        while nanosleep(&wanted, &left) == -1, errno == EINTR { wanted = left }
    }

    private static func read(_ clock: clockid_t) -> timespec {
        var now = timespec()
        clock_gettime(clock, &now)
        return now
    }
}

extension Timestamp {
    package static func now() -> Timestamp { Timestamp(seconds: Clock.unixSeconds()) }
}
