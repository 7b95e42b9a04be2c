import VaultText

/// Finds many patterns in one pass. A filter picks the positions worth a look, and a binary search in the sorted
/// patterns settles each. An automaton would need a state for every byte of every secret.
package final class Matcher {
    private let storage: Bytes
    private let filter: Prefilter
    /// In byte order.
    let patterns: [Pattern]
    let secretOfForm: [Int32]
    /// For each pattern, the nearest one before it that it starts with, or -1.
    private let prefixes: [Int32]

    package init(_ list: consuming PatternList) {
        var patterns: [Pattern] = []
        swap(&patterns, &list.patterns)
        secretOfForm = list.secretOfForm
        var storage = (consume list).storage
        // The filter reads whole words.
        storage += [0, 0]
        storage.withUnsafeBytes { Self.sort(&patterns, in: $0) }
        filter = storage.withUnsafeBytes { Prefilter(patterns, in: $0) }
        prefixes = storage.withUnsafeBytes { Self.prefixes(of: patterns, in: $0) }
        self.storage = storage
        self.patterns = patterns
    }

    /// Calls `found` with each position at which a pattern starts, and the longest such pattern. Returns where the
    /// rest begins that only more text can decide, which `isFinal` says will not come.
    func search(_ text: UnsafeRawBufferPointer, isFinal: Bool, found: (_ position: Int, _ pattern: Int) -> Void) -> Int
    {
        storage.withUnsafeBytes { storage in
            var position = filter.candidate(in: text, from: 0)
            while position < text.count {
                let rest = UnsafeRawBufferPointer(rebasing: text[position...])
                let above = firstPattern(above: rest, in: storage)
                if !isFinal, rest.count < Pattern.longest, mayGrow(rest, into: above, in: storage) { return position }
                if above > 0 {
                    let shared = Self.commonLength(patterns[above - 1].bytes(in: storage), rest)
                    var match: Int? = above - 1
                    while let index = match, patterns[index].length > shared { match = prefix(of: index) }
                    if let match { found(position, match) }
                }
                position = filter.candidate(in: text, from: position + 1)
            }
            return text.count
        }
    }

    /// The next pattern that matches wherever this one does.
    func prefix(of pattern: Int) -> Int? { prefixes[pattern] < 0 ? nil : Int(prefixes[pattern]) }

    private func firstPattern(above text: UnsafeRawBufferPointer, in storage: UnsafeRawBufferPointer) -> Int {
        var low = 0
        var high = patterns.count
        while low < high {
            let middle = (low + high) / 2
            if Self.order(patterns[middle].bytes(in: storage), text) > 0 { high = middle } else { low = middle + 1 }
        }
        return low
    }

    /// A few bytes that match the middle of a long secret are chance, and would only hold up a prompt.
    private func mayGrow(_ text: UnsafeRawBufferPointer, into first: Int, in storage: UnsafeRawBufferPointer) -> Bool {
        for pattern in patterns[first...] {
            guard Self.commonLength(pattern.bytes(in: storage), text) == text.count else { break }
            if pattern.isStart || text.count >= Pattern.shortest { return true }
        }
        return false
    }

    /// Also drops the repeats of a piece within one form, keeping one that is a start if there is any.
    private static func sort(_ patterns: inout [Pattern], in storage: UnsafeRawBufferPointer) {
        patterns.sort { left, right in
            let order = order(left.bytes(in: storage), right.bytes(in: storage))
            if order != 0 { return order < 0 }
            return left.form != right.form ? left.form < right.form : left.isStart && !right.isStart
        }
        var kept = 0
        for index in patterns.indices {
            let pattern = patterns[index]
            let isSameForm = kept > 0 && patterns[kept - 1].form == pattern.form
            if isSameForm, order(patterns[kept - 1].bytes(in: storage), pattern.bytes(in: storage)) == 0 { continue }
            patterns[kept] = pattern
            kept += 1
        }
        patterns.removeLast(patterns.count - kept)
    }

    private static func prefixes(of patterns: [Pattern], in storage: UnsafeRawBufferPointer) -> [Int32] {
        var prefixes = [Int32](repeating: -1, count: patterns.count)
        for index in patterns.indices.dropFirst() {
            let shared = commonLength(patterns[index - 1].bytes(in: storage), patterns[index].bytes(in: storage))
            var prefix = index - 1
            while prefix >= 0, patterns[prefix].length > shared { prefix = Int(prefixes[prefix]) }
            prefixes[index] = Int32(prefix)
        }
        return prefixes
    }

    private static func order(_ left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer) -> Int {
        let shared = commonLength(left, right)
        if shared == left.count || shared == right.count { return left.count - right.count }
        return Int(left[shared]) - Int(right[shared])
    }

    private static func commonLength(_ left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer) -> Int {
        let limit = min(left.count, right.count)
        var length = 0
        while length + 8 <= limit {
            let difference = left.word(at: length) ^ right.word(at: length)
            if difference != 0 { return length + difference.trailingZeroBitCount / 8 }
            length += 8
        }
        while length < limit, left[length] == right[length] { length += 1 }
        return length
    }
}

extension Pattern {
    fileprivate func bytes(in storage: UnsafeRawBufferPointer) -> UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(rebasing: storage[offset..<offset + Int(length)])
    }
}
