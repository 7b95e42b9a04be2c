import CSodium
import Synchronization

/// `sodium_malloc` costs four mappings a call, so small secrets share blocks of it.
enum LockedMemory {
    private struct Pool {
        var freeCells: [UInt] = []
        /// The first block has one larger cell too, which is all that a small vault's manifest needs.
        var largeCell: UInt?
        var isLargeCellFree = true

        mutating func takeCell() -> UInt {
            if freeCells.isEmpty { addBlock() }
            return freeCells.removeLast()
        }

        mutating func takeLargeCell() -> UInt? {
            if largeCell == nil { addBlock() }
            return exchange(&isLargeCellFree, with: false) ? largeCell : nil
        }

        private mutating func addBlock() {
            let size = cellSize * cellsPerBlock
            let block = UInt(bitPattern: guarded(largeCell == nil ? size + largeCellSize : size))
            for index in 0..<cellsPerBlock { freeCells.append(block + UInt(index * cellSize)) }
            if largeCell == nil { largeCell = block + UInt(size) }
        }
    }

    static let cellSize = 256
    private static let largeCellSize = 4096
    private static let cellsPerBlock = 15
    private static let pool = Mutex(Pool())
    private static let handover = Atomic(false)

    static func allocate(_ count: Int) -> UnsafeMutablePointer<UInt8> {
        requireSodium()
        guard count <= largeCellSize else { return guarded(count) }
        let address = withPool { count <= cellSize ? $0.takeCell() : $0.takeLargeCell() }
        return UnsafeMutablePointer(bitPattern: address ?? 0) ?? guarded(count)
    }

    static func release(_ start: UnsafeMutablePointer<UInt8>, _ count: Int) {
        let address = UInt(bitPattern: start)
        if count <= cellSize {
            sodium_memzero(start, cellSize)
            withPool { $0.freeCells.append(address) }
        } else if withPool({ $0.largeCell }) == address {
            sodium_memzero(start, largeCellSize)
            withPool { $0.isLargeCellFree = true }
        } else {
            sodium_free(start)
        }
    }

    /// A contended `Mutex` changes hands in the kernel, unseen by the thread sanitizer. `handover` shows it that order.
    private static func withPool<Value: Sendable>(_ body: (inout Pool) -> Value) -> Value {
        pool.withLock { pool in
            _ = handover.load(ordering: .acquiring)
            defer { handover.store(true, ordering: .releasing) }
            return body(&pool)
        }
    }

    private static func guarded(_ count: Int) -> UnsafeMutablePointer<UInt8> {
        guard let memory = sodium_malloc(count) else { fatalError("out of memory") }
        return memory.assumingMemoryBound(to: UInt8.self)
    }
}
