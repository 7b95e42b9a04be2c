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
        _ bytes: Bytes, _ damage: Damage, _ body: (inout ByteReader) throws -> Value
    ) throws -> Value {
        try bytes.withUnsafeBufferPointer { buffer in
            var reader = ByteReader(UnsafeRawBufferPointer(buffer), damage)
            return try body(&reader)
        }
    }

    init(_ bytes: UnsafeRawBufferPointer, _ damage: Damage) {
        self.bytes = bytes
        self.damage = damage
    }

    package var isAtEnd: Bool { offset == bytes.count }
    var fault: VaultError { .damaged(damage) }

    package func require(_ condition: Bool) throws { if !condition { throw fault } }

    func require<Value>(_ value: Value?) throws -> Value {
        guard let value else { throw fault }
        return value
    }

    @inline(__always)
    mutating func take(_ count: Int) throws -> UnsafeRawBufferPointer {
        try require(count <= bytes.count - offset)
        defer { offset += count }
        return bytes.part(offset..<offset + count)
    }

    /// What was read from `start` on.
    func taken(since start: Int) -> UnsafeRawBufferPointer { bytes.part(start..<offset) }

    package mutating func skip(_ count: Int) throws { _ = try take(count) }
    package mutating func copy(_ count: Int) throws -> Bytes { Bytes(try take(count)) }
    package mutating func rest() throws -> Bytes { try copy(bytes.count - offset) }
    package mutating func u8() throws -> UInt8 { try take(1)[0] }
    package mutating func u16() throws -> Int { Int(try take(2).loadUnaligned(as: UInt16.self).bigEndian) }
    package mutating func u32() throws -> Int { Int(try take(4).loadUnaligned(as: UInt32.self).bigEndian) }
    mutating func word() throws -> UInt64 { try take(8).loadUnaligned(as: UInt64.self).bigEndian }
    package mutating func u64() throws -> Int { try require(Int(exactly: word())) }
    package mutating func bytes32() throws -> Bytes32 { Bytes32(leading: try take(Bytes32.size)) }

    package mutating func flag() throws -> Bool {
        let byte = try u8()
        try require(byte <= 1)
        return byte == 1
    }

    mutating func time() throws -> Timestamp {
        let seconds = Int64(try u64())
        try require(seconds <= Timestamp.lastSecond)
        return Timestamp(seconds: seconds)
    }

    mutating func text(_ count: Int) throws -> String {
        count == 0 ? "" : try require(String(ifUTF8: take(count)))
    }

    mutating func label(orEmpty: Bool = false) throws -> String {
        let bytes = try take(u16())
        if orEmpty, bytes.isEmpty { return "" }
        try require(Label.isValid(bytes))
        return try require(String(ifUTF8: bytes))
    }

    /// It must come after `previous`, which it then replaces.
    mutating func fieldName(after previous: inout UnsafeRawBufferPointer) throws -> String {
        let start = offset + 2
        let name = try label()
        let bytes = taken(since: start)
        try require(previous.precedes(bytes) && !bytes.contains(.colon))
        previous = bytes
        return name
    }

    mutating func publicKey() throws -> PublicKey {
        PublicKey(encryption: try bytes32(), signing: try bytes32())
    }

    mutating func kdfParameters() throws -> KDFParameters {
        let salt = try copy(KDFParameters.saltSize)
        let cost = KDFCost(passes: UInt32(try u32()), kibibytes: UInt32(try u32()))
        return KDFParameters(salt: salt, cost: try require(cost))
    }

    /// Checks that only the right amount of zeros is left.
    mutating func padding() throws {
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

extension UnsafeRawBufferPointer {
    func part(_ range: Range<Int>) -> UnsafeRawBufferPointer { UnsafeRawBufferPointer(rebasing: self[range]) }
}
