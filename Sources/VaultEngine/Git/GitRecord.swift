import VaultCore
import VaultCrypto
import VaultText

/// What a machine remembers of one vault's place in git. It holds no name and no value.
struct GitRecord {
    /// The part that changes often. It comes first, and is overwritten in place.
    struct Stamp: Equatable {
        /// The file that was last looked at or written here.
        var file = Bytes32.zero
        /// The size of HEAD's reflog when history was last looked at. Git adds to it whenever HEAD moves.
        var reflogSize = 0
        /// The file holds a value that was purged.
        var undoesPurge = false
        /// A hash of git's configuration, when it was found to turn automatic set-up off.
        var declinedSetup = Bytes32.zero

        var encoded: Bytes {
            var bytes = file.bytes + declinedSetup.bytes
            bytes.append(u64: reflogSize)
            bytes.append(flag: undoesPurge)
            return bytes
        }
    }

    private static let mostTips = 32
    private static let mostReverted = 256

    var stamp = Stamp()
    /// Commits whose history has been looked at.
    var tips: [String] = []
    /// Values that git took out.
    var reverted: [VersionID] = []
    /// Members from history that removed someone, on another line than the one that this machine knows.
    var forks: [Recipients] = []

    init() {}

    init(encoded: Bytes) throws {
        try ByteReader.reading(encoded, .header) { reader in
            stamp.file = try reader.bytes32()
            stamp.declinedSetup = try reader.bytes32()
            stamp.reflogSize = try reader.u64()
            stamp.undoesPurge = try reader.flag()
            for _ in 0..<(try reader.u16()) {
                tips.append(String(decoding: try reader.copy(reader.u16()), as: UTF8.self))
            }
            for _ in 0..<(try reader.u16()) { reverted.append(VersionID(leading: try reader.copy(16))) }
            for _ in 0..<(try reader.u32()) { forks.append(try Recipients(encoded: reader.copy(reader.u32()))) }
            try reader.require(reader.isAtEnd && tips.allSatisfy { $0.utf8.allSatisfy(\.isASCIIHexDigit) })
        }
    }

    var encoded: Bytes {
        var bytes = stamp.encoded
        bytes.append(u16: min(tips.count, Self.mostTips))
        for tip in tips.suffix(Self.mostTips) { bytes.append(label: tip) }
        bytes.append(u16: min(reverted.count, Self.mostReverted))
        bytes += reverted.suffix(Self.mostReverted).flatMap(\.bytes)
        bytes.append(u32: forks.count)
        for fork in forks.map(\.encoded) {
            bytes.append(u32: fork.count)
            bytes += fork
        }
        return bytes
    }
}
