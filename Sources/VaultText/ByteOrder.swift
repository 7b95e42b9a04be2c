/// Comparison of names a word at a time. The generic algorithms take several times as long, and `get` searches the
/// page table with this. Not for secrets.
extension UnsafeRawBufferPointer {
    @inlinable package func precedes(_ other: UnsafeRawBufferPointer) -> Bool {
        let shared = sharedCount(with: other)
        return shared < other.count && (shared == count || self[shared] < other[shared])
    }

    @inlinable package func isEqual(to other: UnsafeRawBufferPointer) -> Bool {
        count == other.count && sharedCount(with: other) == count
    }

    /// How many bytes at the start are the same.
    @inlinable func sharedCount(with other: UnsafeRawBufferPointer) -> Int {
        let end = Swift.min(count, other.count)
        var position = 0
        while position &+ 8 <= end,
            loadUnaligned(fromByteOffset: position, as: UInt64.self)
                == other.loadUnaligned(fromByteOffset: position, as: UInt64.self)
        {
            position &+= 8
        }
        while position < end, self[position] == other[position] { position &+= 1 }
        return position
    }
}
