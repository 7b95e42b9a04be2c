import VaultLibc

/// A second in UTC, from 1970 to the end of 9999. Foundation's date formats would double the time of a `get`.
package struct Timestamp: Hashable, Comparable, Sendable {
    package static let lastSecond: Int64 = 253_402_300_799

    package let seconds: Int64

    /// Clamps to the range.
    package init(seconds: Int64) { self.seconds = min(max(seconds, 0), Self.lastSecond) }

    /// Reads `2027-03-01` or `2027-03-01T12:00:00Z`.
    package init?(iso text: String) {
        let full = text.utf8.count == 10 ? text + "T00:00:00Z" : text
        let numbers = full.utf8.split { !$0.isASCIIDigit }.compactMap { Int32(String(decoding: $0, as: UTF8.self)) }
        guard full.utf8.count == 20, numbers.count == 6 else { return nil }
        var parts = tm()
        (parts.tm_year, parts.tm_mon, parts.tm_mday) = (numbers[0] - 1900, numbers[1] - 1, numbers[2])
        (parts.tm_hour, parts.tm_min, parts.tm_sec) = (numbers[3], numbers[4], numbers[5])
        self.init(seconds: Int64(timegm(&parts)))
        // Only a real date is written back the same.
        guard iso == full else { return nil }
    }

    package func adding(seconds more: Int64) -> Timestamp {
        Timestamp(seconds: seconds + min(max(more, -Self.lastSecond), Self.lastSecond))
    }

    /// As `2027-03-01`.
    package var date: String { formatted("%F") }

    /// As `2027-03-01T12:00:00Z`.
    package var iso: String { formatted("%FT%TZ") }

    package static func < (left: Timestamp, right: Timestamp) -> Bool { left.seconds < right.seconds }

    private func formatted(_ format: String) -> String {
        var (time, parts) = (time_t(seconds), tm())
        gmtime_r(&time, &parts)
        return withUnsafeTemporaryAllocation(of: CChar.self, capacity: 32) { buffer in
            guard let start = buffer.baseAddress else { return "" }
            let count = strftime(start, buffer.count, format, &parts)
            return String(decoding: UnsafeRawBufferPointer(start: start, count: count), as: UTF8.self)
        }
    }
}
