import VaultCrypto
import VaultText

/// The writing side of `ByteReader`. Callers have checked the limits, so a number that does not fit is a bug.
extension [UInt8] {
    package mutating func append(u16 number: Int) { append(word: UInt64(UInt16(number)), count: 2) }
    package mutating func append(u32 number: Int) { append(word: UInt64(UInt32(number)), count: 4) }
    package mutating func append(u64 number: Int) { append(word: UInt64(number), count: 8) }
    package mutating func append(flag: Bool) { append(flag ? 1 : 0) }
    mutating func append(time: Timestamp) { append(u64: Int(time.seconds)) }

    mutating func append(word: UInt64, count: Int = 8) {
        Swift.withUnsafeBytes(of: word.bigEndian) {
            append(contentsOf: UnsafeRawBufferPointer(rebasing: $0[(8 - count)...]))
        }
    }

    package mutating func append(label: String) {
        append(u16: label.utf8.count)
        append(contentsOf: label.utf8)
    }

    mutating func append(kdf: KDFParameters) {
        append(contentsOf: kdf.salt)
        append(u32: Int(kdf.cost.passes))
        append(u32: Int(kdf.cost.kibibytes))
    }
}
