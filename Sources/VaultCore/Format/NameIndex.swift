import VaultText

/// The names of some entries, copied side by side. Comparing the entries themselves would miss the cache at every step.
struct NameIndex: Sendable {
    private var bytes = Bytes()
    private var starts = [0]

    init(of entries: [EncodedEntry]) {
        starts.reserveCapacity(entries.count + 1)
        for entry in entries {
            entry.withName { bytes += $0 }
            starts.append(bytes.count)
        }
    }

    private var count: Int { starts.count - 1 }

    /// The entries' places, in byte order of their names.
    func order() -> [Int] {
        var keys = (0..<count).map { (place: $0, name: range(at: $0)) }
        bytes.withUnsafeBytes { bytes in keys.sort { bytes.part($0.name).precedes(bytes.part($1.name)) } }
        return keys.map(\.place)
    }

    /// For entries that are in order already.
    func place(of name: UnsafeRawBufferPointer) -> Int? {
        bytes.withUnsafeBytes { bytes in
            let place = firstIndex(below: count) { !bytes.part(range(at: $0)).precedes(name) }
            return place < count && bytes.part(range(at: place)).isEqual(to: name) ? place : nil
        }
    }

    private func range(at place: Int) -> Range<Int> { starts[place]..<starts[place + 1] }
}
