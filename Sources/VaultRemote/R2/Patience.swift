import VaultSystem

extension RemoteError {
    /// Whether a key that was made moments ago can fail this way and still come to work.
    package var mayPassForNewKey: Bool { [.unknownKey, .wrongSecret, .denied].contains(self) }
}

/// The time that a new key is given to start working. Cloudflare says that it may take a minute.
package struct Patience {
    package static let seconds = 90

    private let start = Clock.elapsedMilliseconds()
    private let backoff = Backoff(longestMilliseconds: 3000)
    private var pauses = 0

    package init() {}

    package var secondsWaited: Int { (Clock.elapsedMilliseconds() - start) / 1000 }

    /// Waits before the next try. Returns false, at once, when the time is up.
    package mutating func pause() -> Bool {
        guard secondsWaited < Self.seconds else { return false }
        pauses += 1
        backoff.wait(after: pauses)
        return true
    }
}
