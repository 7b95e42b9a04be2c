/// A hash or a public key, held without a heap allocation and ordered as its bytes are.
package struct Bytes32: Hashable, Comparable, Sendable {
    private var words: (UInt64, UInt64, UInt64, UInt64) = (0, 0, 0, 0)

    package static let size = 32
    package static var zero: Bytes32 { Bytes32 { _ in } }

    init(fill: (UnsafeMutablePointer<UInt8>) -> Void) {
        withUnsafeMutableBytes(of: &words) { fill($0.start) }
    }

    /// Takes the first 32 bytes, which must be there.
    package init(leading bytes: UnsafeRawBufferPointer) {
        precondition(bytes.count >= Self.size)
        words = bytes.loadUnaligned(as: (UInt64, UInt64, UInt64, UInt64).self)
    }

    package init?(_ bytes: [UInt8]) {
        guard bytes.count == Self.size else { return nil }
        self = bytes.withUnsafeBytes(Bytes32.init(leading:))
    }

    package var bytes: [UInt8] { withUnsafeBytes(of: words) { [UInt8]($0) } }

    /// The first eight bytes as a big-endian number.
    package var prefix: UInt64 { words.0.bigEndian }

    package static func == (left: Bytes32, right: Bytes32) -> Bool { left.words == right.words }
    package static func < (left: Bytes32, right: Bytes32) -> Bool { left.bytes.lexicographicallyPrecedes(right.bytes) }
    package func hash(into hasher: inout Hasher) { hasher.combine(words.0) }
}
