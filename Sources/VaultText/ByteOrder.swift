import VaultLibc

/// Comparison of names. Swift's generic algorithms take several times as long. Not for secrets.
extension UnsafeRawBufferPointer {
    @inlinable package func precedes(_ other: UnsafeRawBufferPointer) -> Bool {
        let order = compareStart(with: other)
        return order == 0 ? count < other.count : order < 0
    }

    @inlinable package func isEqual(to other: UnsafeRawBufferPointer) -> Bool {
        count == other.count && compareStart(with: other) == 0
    }

    @inlinable func compareStart(with other: UnsafeRawBufferPointer) -> Int32 {
        guard let left = baseAddress, let right = other.baseAddress else { return 0 }
        return memcmp(left, right, Swift.min(count, other.count))
    }
}
