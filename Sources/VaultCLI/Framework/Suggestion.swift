import VaultText

enum Suggestion {
    /// The candidate that `word` is most likely a typo of, if any is close.
    static func nearest(to word: String, among candidates: [String]) -> String? {
        let typed = Bytes(word.lowercased().utf8)
        var (best, allowed): (String?, Int) = (nil, min(3, max(1, typed.count / 3)))
        for candidate in candidates where abs(candidate.utf8.count - typed.count) <= allowed {
            let distance = distance(typed, Bytes(candidate.lowercased().utf8))
            if distance <= allowed { (best, allowed) = (candidate, distance - 1) }
        }
        return best ?? (typed.count < 3 ? nil : candidates.first { $0.utf8.starts(with: typed) })
    }

    /// Edits between the two, where swapping neighbours is one.
    private static func distance(_ left: Bytes, _ right: Bytes) -> Int {
        var older = [Int]()
        var previous = Array(0...right.count)
        for (row, mine) in left.enumerated() {
            var current = [row + 1]
            for (column, other) in right.enumerated() {
                var cost = min(
                    previous[column] + (mine == other ? 0 : 1), previous[column + 1] + 1, current[column] + 1)
                if row > 0, column > 0, mine == right[column - 1], other == left[row - 1] {
                    cost = min(cost, older[column - 1] + 1)
                }
                current.append(cost)
            }
            older = previous
            previous = current
        }
        return previous[right.count]
    }
}
