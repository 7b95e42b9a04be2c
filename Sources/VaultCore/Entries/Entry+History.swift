/// The limits on history. They count values, so that changes of notes and tags push none out.
extension Entry {
    private static let keptValues = 10
    private static let keptVersions = 50
    private static let keptBytes = 1 << 20

    mutating func tidy() {
        let size = { [versions] (index: Int) in versions[index].content?.byteCount ?? 0 }
        let history = 0..<versions.count - headCount
        guard versions.count > Self.keptValues || history.reduce(0, { $0 + size($1) }) > Self.keptBytes else { return }

        // Versions keep their numbers as long as only the oldest go.
        let (values, start) = newestValues()
        var gone = Set(0..<start)
        let kept = history.dropFirst(start)
        var bytes = kept.reduce(0) { $0 + size($1) }
        // Then go those that hold no value of their own and, last of all, values but for the one before the current.
        for index in kept.filter({ !values.contains($0) }) + kept.filter(values.contains).dropLast() {
            let isTooMany = versions.count - gone.count > Self.keptVersions && !values.contains(index)
            guard isTooMany || (bytes > Self.keptBytes && size(index) > 0) else { continue }
            gone.insert(index)
            bytes -= size(index)
        }
        pruned = (pruned + gone.map { versions[$0].id }).sorted()
        versions = versions.indices.filter { !gone.contains($0) }.map { versions[$0] }
    }

    /// The newest version of each value that is kept, and the first version after the values that are not.
    private func newestValues() -> (indices: Set<Int>, start: Int) {
        var indices = Set<Int>()
        for index in versions.indices.reversed() {
            guard let fields = versions[index].content?.fields,
                !indices.contains(where: { versions[$0].content?.fields == fields })
            else { continue }
            guard indices.count < max(Self.keptValues, headCount + 1) else { return (indices, index + 1) }
            indices.insert(index)
        }
        return (indices, 0)
    }
}
