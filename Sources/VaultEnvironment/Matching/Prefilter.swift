/// Rules out nearly every position of a text with one multiplication for every few bytes.
struct Prefilter {
    /// How many bytes must follow a position for the filter to judge it.
    static let reach = 16

    /// The shortest pattern decides how far apart the probes can be without stepping over it.
    let step: Int
    private var bits: [UInt64]
    private let shift: UInt64

    init(_ patterns: [Pattern], in storage: UnsafeRawBufferPointer) {
        let shortest = patterns.reduce(Pattern.longest) { min($0, Int($1.length)) }
        step = min(shortest - Pattern.shortest + 1, 4)
        // About 1 bit in 64 is set, up to 8 MiB.
        let width = min(Int.bitWidth - (patterns.count * (step + 1) * 64 | 4095).leadingZeroBitCount, 26)
        bits = Array(repeating: 0, count: 1 << (width - 6))
        shift = UInt64(64 - width)
        for pattern in patterns {
            for skip in 0..<step { insert(Self.probe(storage, pattern.offset + skip)) }
            let isLong = pattern.length >= Self.reach
            insert(isLong ? Self.longStart(storage, pattern.offset) : Self.shortStart(storage, pattern.offset))
        }
    }

    /// The first position from `start` at which a pattern may begin. That includes all near the end of the text.
    func candidate(in text: UnsafeRawBufferPointer, from start: Int) -> Int {
        bits.withUnsafeBufferPointer { [step, shift] bits in
            @inline(__always) func has(_ hash: UInt64) -> Bool {
                let bit = hash &>> shift
                return bits[Int(truncatingIfNeeded: bit &>> 6)] &>> bit & 1 != 0
            }
            var probe = start + step - 1
            let last = text.count - Self.reach
            while probe <= last {
                if has(Self.probe(text, probe)) {
                    for position in probe &- step &+ 1...probe
                    where has(Self.longStart(text, position)) || has(Self.shortStart(text, position)) {
                        return position
                    }
                }
                probe &+= step
            }
            return probe - step + 1
        }
    }

    private mutating func insert(_ hash: UInt64) { bits[Int(hash >> (shift + 6))] |= 1 &<< (hash >> shift) }

    /// The shift keeps the first `Pattern.shortest` bytes.
    @inline(__always)
    private static func probe(_ text: UnsafeRawBufferPointer, _ position: Int) -> UInt64 {
        (text.word(at: position) &<< 16) &* 0x9e37_79b9_7f4a_7c15
    }

    @inline(__always)
    private static func shortStart(_ text: UnsafeRawBufferPointer, _ position: Int) -> UInt64 {
        (text.word(at: position) &<< 16) &* 0xbf58_476d_1ce4_e5b9
    }

    /// Tells apart secrets and text that only share a common opening, such as `https:`.
    @inline(__always)
    private static func longStart(_ text: UnsafeRawBufferPointer, _ position: Int) -> UInt64 {
        (text.word(at: position) &* 0x94d0_49bb_1331_11eb &+ text.word(at: position &+ 8)) &* 0xd6e8_feb8_6659_fd93
    }
}

extension UnsafeRawBufferPointer {
    /// Eight bytes, the first of them lowest.
    @inline(__always)
    func word(at position: Int) -> UInt64 {
        UInt64(littleEndian: loadUnaligned(fromByteOffset: position, as: UInt64.self))
    }
}
