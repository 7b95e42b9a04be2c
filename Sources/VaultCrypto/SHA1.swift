extension Hash {
    /// For TOTP alone. libsodium has no SHA-1, whose known collisions do not weaken an HMAC.
    package static func hmacSHA1(_ message: [UInt8], key: [UInt8]) -> [UInt8] {
        var block = key.count > 64 ? sha1(key) : key
        block += repeatElement(0, count: 64 - block.count)
        defer { block.wipe() }
        return sha1(block.map { $0 ^ 0x5c } + sha1(block.map { $0 ^ 0x36 } + message))
    }

    /// FIPS 180-4, section 6.1. No branch or index depends on the data.
    private static func sha1(_ message: [UInt8]) -> [UInt8] {
        var padded = message + [0x80]
        padded += repeatElement(0, count: (120 - padded.count % 64) % 64)
        padded += withUnsafeBytes(of: UInt64(message.count * 8).bigEndian) { [UInt8]($0) }
        defer { padded.wipe() }
        var state: [UInt32] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476, 0xc3d2_e1f0]
        for start in stride(from: 0, to: padded.count, by: 64) { compress(padded[start..<start + 64], into: &state) }
        return state.flatMap { word in withUnsafeBytes(of: word.bigEndian) { [UInt8]($0) } }
    }

    private static func compress(_ block: ArraySlice<UInt8>, into state: inout [UInt32]) {
        var schedule: [UInt32] = block.withUnsafeBytes { bytes in
            (0..<16).map { bytes.loadUnaligned(fromByteOffset: $0 * 4, as: UInt32.self).bigEndian }
        }
        for round in 16..<80 {
            let recent = schedule[round - 3] ^ schedule[round - 8]
            schedule.append(rotated(recent ^ schedule[round - 14] ^ schedule[round - 16], by: 1))
        }
        var a = state[0]
        var b = state[1]
        var c = state[2]
        var d = state[3]
        var e = state[4]
        for round in 0..<80 {
            let (mixed, constant): (UInt32, UInt32)
            switch round {
            case ..<20: (mixed, constant) = (d ^ (b & (c ^ d)), 0x5a82_7999)
            case ..<40: (mixed, constant) = (b ^ c ^ d, 0x6ed9_eba1)
            case ..<60: (mixed, constant) = ((b & c) | (d & (b | c)), 0x8f1b_bcdc)
            default: (mixed, constant) = (b ^ c ^ d, 0xca62_c1d6)
            }
            let next = rotated(a, by: 5) &+ mixed &+ e &+ constant &+ schedule[round]
            (a, b, c, d, e) = (next, a, rotated(b, by: 30), c, d)
        }
        for (index, word) in [a, b, c, d, e].enumerated() { state[index] &+= word }
    }

    private static func rotated(_ word: UInt32, by count: UInt32) -> UInt32 { word << count | word >> (32 - count) }
}
