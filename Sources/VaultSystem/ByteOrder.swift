import Glibc

/// Comparison of names by `memcmp`, which is several times as fast as the generic algorithms. Not for secrets.
extension UnsafeRawBufferPointer {
    package func precedes(_ other: UnsafeRawBufferPointer) -> Bool {
        let order = orderOfCommonLength(other)
        return order < 0 || (order == 0 && count < other.count)
    }

    package func isEqual(to other: UnsafeRawBufferPointer) -> Bool {
        count == other.count && orderOfCommonLength(other) == 0
    }

    private func orderOfCommonLength(_ other: UnsafeRawBufferPointer) -> Int32 {
        guard let mine = baseAddress, let theirs = other.baseAddress else { return 0 }
        return memcmp(mine, theirs, Swift.min(count, other.count))
    }
}
