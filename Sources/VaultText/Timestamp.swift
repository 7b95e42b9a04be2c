/// A second in UTC, from 1970 to the end of 9999. Foundation's date formats would double the time of a `get`.
package struct Timestamp: Hashable, Comparable, Sendable {
    package static let lastSecond: Int64 = 253_402_300_799

    package let seconds: Int64

    /// Clamps to the range.
    package init(seconds: Int64) { self.seconds = min(max(seconds, 0), Self.lastSecond) }

    /// Reads `2027-03-01` or `2027-03-01T12:00:00Z`.
    package init?(iso text: String) {
        let full = text.utf8.count == 10 ? text + "T00:00:00Z" : text
        let parts = full.utf8.split { !$0.isASCIIDigit }.compactMap { Int64(String(decoding: $0, as: UTF8.self)) }
        guard full.utf8.count == 20, parts.count == 6, parts.allSatisfy({ $0 < 10_000 }), parts[1] >= 1, parts[1] <= 12
        else { return nil }
        let days = Self.days(toYear: parts[0], month: parts[1]) + parts[2] - 1
        self.init(seconds: days * 86400 + parts[3] * 3600 + parts[4] * 60 + parts[5])
        // Only a real date is written back the same.
        guard iso == full else { return nil }
    }

    package func adding(seconds more: Int64) -> Timestamp {
        Timestamp(seconds: seconds + min(max(more, -Self.lastSecond), Self.lastSecond))
    }

    /// As `2027-03-01`.
    package var date: String {
        let days = seconds / 86400
        var year = 1970 + days / 366
        while Self.days(toYear: year + 1, month: 1) <= days { year += 1 }
        var month: Int64 = 12
        while Self.days(toYear: year, month: month) > days { month -= 1 }
        return "\(year)-\(Self.twoDigits(month))-\(Self.twoDigits(days - Self.days(toYear: year, month: month) + 1))"
    }

    /// As `2027-03-01T12:00:00Z`.
    package var iso: String {
        "\(date)T\(Self.twoDigits(seconds / 3600 % 24)):\(Self.twoDigits(seconds / 60 % 60)):\(Self.twoDigits(seconds % 60))Z"
    }

    package static func < (left: Timestamp, right: Timestamp) -> Bool { left.seconds < right.seconds }

    /// Days from 1970 to the first of a month. Years are counted from March, which puts the leap day last.
    private static func days(toYear year: Int64, month: Int64) -> Int64 {
        let years = month > 2 ? year : year - 1
        let months = (month + 9) % 12
        return years * 365 + years / 4 - years / 100 + years / 400 + (months * 153 + 2) / 5 - 719_468
    }

    private static func twoDigits(_ number: Int64) -> String { number < 10 ? "0\(number)" : "\(number)" }
}
