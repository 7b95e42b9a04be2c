import VaultCrypto
import VaultText

/// Reads the format's numbers and strings from borrowed bytes. Every length is checked before it is used.
package struct ByteReader {
    private let bytes: UnsafeRawBufferPointer
    private let damage: Damage
    package private(set) var offset = 0

    /// Lends a reader over `bytes`, whose faults are all reported as `damage`.
    @inline(__always)
    package static func reading<Value>(
        _ bytes: Bytes, _ damage: Damage, _ body: (inout ByteReader) throws(VaultError) -> Value
    ) throws(VaultError) -> Value {
        try bytes.withUnsafeBufferPointer { buffer throws(VaultError) in
            var reader = ByteReader(UnsafeRawBufferPointer(buffer), damage)
            return try body(&reader)
        }
    }

    init(_ bytes: UnsafeRawBufferPointer, _ damage: Damage) { (self.bytes, self.damage) = (bytes, damage) }

    package var isAtEnd: Bool { offset == bytes.count }
    var fault: VaultError { .damaged(damage) }

    package func require(_ condition: Bool) throws(VaultError) { if !condition { throw fault } }

    func require<Value>(_ value: Value?) throws(VaultError) -> Value {
        guard let value else { throw fault }
        return value
    }

    mutating func take(_ count: Int) throws(VaultError) -> UnsafeRawBufferPointer {
        try require(count <= bytes.count - offset)
        defer { offset += count }
        return UnsafeRawBufferPointer(rebasing: bytes[offset..<offset + count])
    }

    /// What was read from `start` on.
    func taken(since start: Int) -> UnsafeRawBufferPointer { UnsafeRawBufferPointer(rebasing: bytes[start..<offset]) }

    package mutating func copy(_ count: Int) throws(VaultError) -> Bytes { Bytes(try take(count)) }
    package mutating func rest() throws(VaultError) -> Bytes { try copy(bytes.count - offset) }
    package mutating func u8() throws(VaultError) -> UInt8 { try take(1)[0] }
    package mutating func u16() throws(VaultError) -> Int { Int(try take(2).loadUnaligned(as: UInt16.self).bigEndian) }
    package mutating func u32() throws(VaultError) -> Int { Int(try take(4).loadUnaligned(as: UInt32.self).bigEndian) }
    mutating func word() throws(VaultError) -> UInt64 { try take(8).loadUnaligned(as: UInt64.self).bigEndian }
    package mutating func u64() throws(VaultError) -> Int { try require(Int(exactly: word())) }
    package mutating func bytes32() throws(VaultError) -> Bytes32 { Bytes32(leading: try take(Bytes32.size)) }

    package mutating func flag() throws(VaultError) -> Bool {
        let byte = try u8()
        try require(byte <= 1)
        return byte == 1
    }

    mutating func time() throws(VaultError) -> Timestamp {
        let seconds = Int64(try u64())
        try require(seconds <= Timestamp.lastSecond)
        return Timestamp(seconds: seconds)
    }

    mutating func text(_ count: Int) throws(VaultError) -> String {
        try require(String(ifUTF8: take(count)))
    }

    mutating func label(orEmpty: Bool = false) throws(VaultError) -> String {
        let text = try text(u16())
        try require(Label.isValid(text) || (orEmpty && text.isEmpty))
        return text
    }

    mutating func publicKey() throws(VaultError) -> PublicKey {
        PublicKey(encryption: try bytes32(), signing: try bytes32())
    }

    mutating func kdfParameters() throws(VaultError) -> KDFParameters {
        let salt = try copy(KDFParameters.saltSize)
        let cost = KDFCost(passes: UInt32(try u32()), kibibytes: UInt32(try u32()))
        return KDFParameters(salt: salt, cost: try require(cost))
    }

    /// Checks that only the right amount of zeros is left.
    mutating func padding() throws(VaultError) {
        try require(bytes.count == Padding.size(for: offset))
        var seen: UInt8 = 0
        for byte in try take(bytes.count - offset) { seen |= byte }
        try require(seen == 0)
    }
}

package enum Padding {
    /// Steps of 4 KiB, and of a sixteenth of the leading power of two from 128 KiB on.
    package static func size(for count: Int) -> Int {
        let step = max(4096, 1 << (Int.bitWidth - count.leadingZeroBitCount - 5))
        return (count + step - 1) / step * step
    }
}
