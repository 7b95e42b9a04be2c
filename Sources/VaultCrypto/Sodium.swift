import CSodium

/// libsodium picks its fastest code and seeds its generator here. Every entry point of this module touches it first.
let sodiumIsReady: Bool = sodium_init() >= 0

@inline(__always)
func requireSodium() { precondition(sodiumIsReady, "libsodium could not start") }

// libsodium declares most pointers non-null, even where the length is zero, and an empty buffer may have no address.
private nonisolated(unsafe) let nothing = UnsafeMutablePointer<UInt8>.allocate(capacity: 1)

extension UnsafeRawBufferPointer {
    var start: UnsafePointer<UInt8> { baseAddress?.assumingMemoryBound(to: UInt8.self) ?? UnsafePointer(nothing) }
}

extension UnsafeMutableRawBufferPointer {
    var start: UnsafeMutablePointer<UInt8> { baseAddress?.assumingMemoryBound(to: UInt8.self) ?? nothing }
}

extension [UInt8] {
    /// `count` bytes that `fill` must write in full.
    init(count: Int, fill: (UnsafeMutablePointer<UInt8>) -> Void) {
        self.init(unsafeUninitializedCapacity: count) { buffer, filled in
            fill(buffer.baseAddress ?? nothing)
            filled = count
        }
    }

    /// Zeroes the bytes in a way that the compiler cannot drop.
    package mutating func wipe() { withUnsafeMutableBytes { sodium_memzero($0.start, $0.count) } }
}

package enum Random {
    package static func bytes(_ count: Int) -> [UInt8] {
        requireSodium()
        return [UInt8](count: count) { randombytes_buf($0, count) }
    }

    /// A number in `0..<bound`, without bias.
    package static func number(below bound: UInt32) -> UInt32 {
        requireSodium()
        return randombytes_uniform(bound)
    }
}
