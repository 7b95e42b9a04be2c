import CSodium
import Synchronization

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

/// `sodium_malloc` costs four mappings a call, so small secrets share blocks of it.
private enum LockedMemory {
    static let cellSize = 256
    private static let cellsPerBlock = 15
    private static let freeCells = Mutex<[UInt]>([])
    private static let handover = Atomic(false)

    static func allocate(_ count: Int) -> UnsafeMutablePointer<UInt8> {
        requireSodium()
        guard count <= cellSize else { return guarded(count) }
        let address = withFreeCells { cells in
            if let cell = cells.popLast() { return cell }
            let block = UInt(bitPattern: guarded(cellSize * cellsPerBlock))
            for index in 1..<cellsPerBlock { cells.append(block + UInt(index * cellSize)) }
            return block
        }
        guard let cell = UnsafeMutablePointer<UInt8>(bitPattern: address) else { fatalError("a cell has no address") }
        return cell
    }

    static func release(_ start: UnsafeMutablePointer<UInt8>, _ count: Int) {
        guard count <= cellSize else { return sodium_free(start) }
        sodium_memzero(start, cellSize)
        let address = UInt(bitPattern: start)
        withFreeCells { $0.append(address) }
    }

    /// A contended `Mutex` changes hands in the kernel, unseen by the thread sanitizer. `handover` shows it that order.
    private static func withFreeCells<Value: Sendable>(_ body: (inout [UInt]) -> Value) -> Value {
        freeCells.withLock { cells in
            _ = handover.load(ordering: .acquiring)
            defer { handover.store(true, ordering: .releasing) }
            return body(&cells)
        }
    }

    private static func guarded(_ count: Int) -> UnsafeMutablePointer<UInt8> {
        guard let memory = sodium_malloc(count) else { fatalError("out of memory") }
        return memory.assumingMemoryBound(to: UInt8.self)
    }
}
