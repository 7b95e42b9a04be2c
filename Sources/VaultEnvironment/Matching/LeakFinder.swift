import VaultText

/// Finds the lines that hold secrets, in one text after another. A form of several pieces counts only once all of
/// them have turned up, so that the header of a PEM is no finding.
package struct LeakFinder {
    package struct Leak: Hashable, Comparable, Sendable {
        package let line: Int
        /// The number that the secret was added under.
        package let secret: Int

        package static func < (left: Leak, right: Leak) -> Bool {
            (left.line, left.secret) < (right.line, right.secret)
        }
    }

    /// How many lines a form that has begun holds later findings back. A stray PEM header must not do so for ever.
    private static let linesToWait = 1000

    private let matcher: Matcher
    private var pieceCounts: [Int32]
    private var held = Bytes()
    private var line = 1
    /// For each form seen in part, the latest line of each of its pieces.
    private var sightings: [Int32: [Int: Int]] = [:]
    private var leaks: Set<Leak> = []

    package init(_ matcher: Matcher) {
        self.matcher = matcher
        pieceCounts = Array(repeating: 0, count: matcher.secretOfForm.count)
        for pattern in matcher.patterns { pieceCounts[Int(pattern.form)] += 1 }
    }

    package mutating func read(_ chunk: UnsafeRawBufferPointer) {
        held += chunk
        search(isFinal: false)
    }

    /// Hands over, in order, the findings on lines that are done with, and forgets them. Only a secret that spans
    /// more than `linesToWait` lines can still turn up behind them.
    package mutating func takeLeaks() -> [Leak] {
        guard !leaks.isEmpty else { return [] }
        let awaited = sightings.values.lazy.flatMap(\.values).filter { [line] in line - $0 <= Self.linesToWait }
        let firstOpenLine = awaited.min() ?? line
        let settled = leaks.filter { $0.line < firstOpenLine }
        leaks.subtract(settled)
        return settled.sorted()
    }

    /// Ends the text, hands over the findings that are left, and makes ready for the next text.
    package mutating func finish() -> [Leak] {
        search(isFinal: true)
        let rest = leaks.sorted()
        line = 1
        sightings = [:]
        leaks = []
        return rest
    }

    private mutating func search(isFinal: Bool) {
        var pending = Bytes()
        swap(&pending, &held)
        let decided = pending.withUnsafeBytes { text in
            var counted = 0
            let decided = matcher.search(text, isFinal: isFinal) { position, longest in
                line += Self.lineEnds(in: text, counted..<position)
                counted = position
                for pattern in sequence(first: longest, next: matcher.prefix) { note(pattern) }
            }
            line += Self.lineEnds(in: text, counted..<decided)
            return decided
        }
        pending.removeFirst(decided)
        held = pending
    }

    private mutating func note(_ pattern: Int) {
        let form = matcher.patterns[pattern].form
        var firstLine = line
        if pieceCounts[Int(form)] > 1 {
            sightings[form, default: [:]][pattern] = line
            guard sightings[form]?.count == Int(pieceCounts[Int(form)]) else { return }
            firstLine = sightings.removeValue(forKey: form)?.values.min() ?? line
        }
        leaks.insert(Leak(line: firstLine, secret: Int(matcher.secretOfForm[Int(form)])))
    }

    /// Counts eight bytes at a time: byte by byte, this would take longer than the search.
    private static func lineEnds(in text: UnsafeRawBufferPointer, _ range: Range<Int>) -> Int {
        let ones: UInt64 = 0x0101_0101_0101_0101
        let low: UInt64 = 0x7f7f_7f7f_7f7f_7f7f
        var count = 0
        var position = range.lowerBound
        while position &+ 8 <= range.upperBound {
            let zeroAtLineEnds = text.word(at: position) ^ (ones &* UInt64(UInt8.lineFeed))
            let flags = ~((zeroAtLineEnds & low) &+ low | zeroAtLineEnds) &>> 7 & ones
            count &+= Int(truncatingIfNeeded: (flags &* ones) &>> 56)
            position &+= 8
        }
        return count + text[position..<range.upperBound].count { $0 == .lineFeed }
    }
}
