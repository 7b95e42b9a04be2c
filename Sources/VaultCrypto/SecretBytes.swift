import CSodium

/// Bytes in memory that is locked against swapping, kept out of dumps, and wiped on release.
package final class SecretBytes: @unchecked Sendable, CustomStringConvertible, CustomReflectable {
    // The bytes are written only in `init`, which is what makes the class safe to share.
    @usableFromInline let start: UnsafeMutablePointer<UInt8>
    package let count: Int

    /// Up to this size, making one takes no system call.
    package static var largestCheapSize: Int { LockedMemory.cellSize }

    /// `fill` gets `count` bytes, and must not keep the pointer.
    package init(count: Int, fill: (UnsafeMutableRawBufferPointer) -> Void) {
        self.count = count
        start = LockedMemory.allocate(count)
        fill(UnsafeMutableRawBufferPointer(start: start, count: count))
    }

    package convenience init(copying bytes: UnsafeRawBufferPointer) {
        self.init(count: bytes.count) { $0.copyMemory(from: bytes) }
    }

    /// For secrets that already lie in ordinary memory, such as a host program's.
    package convenience init(copying bytes: [UInt8]) {
        self.init(count: bytes.count) { $0.copyBytes(from: bytes) }
    }

    /// A secret between two parts that are not.
    package convenience init(_ before: [UInt8], _ secret: SecretBytes, _ after: [UInt8]) {
        self.init(count: before.count + secret.count + after.count) { buffer in
            buffer.copyBytes(from: before)
            secret.lend { UnsafeMutableRawBufferPointer(rebasing: buffer[before.count...]).copyMemory(from: $0) }
            UnsafeMutableRawBufferPointer(rebasing: buffer[(before.count + secret.count)...]).copyBytes(from: after)
        }
    }

    package static func random(count: Int) -> SecretBytes {
        SecretBytes(count: count) { randombytes_buf($0.start, count) }
    }

    deinit { LockedMemory.release(start, count) }

    /// Lends the bytes. The pointer must not outlive the call.
    @inlinable @inline(__always)
    package func lend<Value, Failure>(_ body: (UnsafeRawBufferPointer) throws(Failure) -> Value) throws(Failure)
        -> Value
    {
        defer { withExtendedLifetime(self) {} }
        return try body(UnsafeRawBufferPointer(start: start, count: count))
    }

    package func slice(_ range: Range<Int>) -> SecretBytes {
        lend { SecretBytes(copying: UnsafeRawBufferPointer(rebasing: $0[range])) }
    }

    package func followed(by other: SecretBytes) -> SecretBytes {
        SecretBytes(count: count + other.count) { buffer in
            lend { buffer.copyMemory(from: $0) }
            other.lend { UnsafeMutableRawBufferPointer(rebasing: buffer[count...]).copyMemory(from: $0) }
        }
    }

    /// Compares in constant time.
    package func matches(_ other: SecretBytes) -> Bool {
        count == other.count && lend { mine in other.lend { sodium_memcmp(mine.start, $0.start, count) == 0 } }
    }

    package var description: String { "<secret>" }
    package var customMirror: Mirror { Mirror(self, children: []) }
}
