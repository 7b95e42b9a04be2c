import VaultCore
import VaultCrypto
import VaultText

/// A current value that a commit took out by putting an older file in place.
struct RevertedValue {
    let id: VersionID
    let commit: String
}

/// The members after a commit that removed or demoted someone.
typealias RevokingCommit = (commit: String, recipients: Recipients)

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
        /// What `Git.shallowMark` was when history was last looked at.
        var shallowMark = Bytes32.zero

        var encoded: Bytes {
            var bytes = file.bytes + declinedSetup.bytes + shallowMark.bytes
            bytes.append(u64: reflogSize)
            bytes.append(flag: undoesPurge)
            return bytes
        }
    }

    private static let mostTips = 32
    private static let mostListed = 256

    var stamp = Stamp()
    /// Commits whose history has been looked at.
    var tips: [String] = []
    /// Commits that a branch here has taken in, and that no write has searched for removals yet.
    var pulled: [String] = []
    var reverted: [RevertedValue] = []
    /// Members from history that removed someone, on another line than the one that this machine knows.
    var forks: [RevokingCommit] = []

    init() {}

    init(encoded: Bytes) throws {
        try ByteReader.reading(encoded, .header) { reader in
            stamp.file = try reader.bytes32()
            stamp.declinedSetup = try reader.bytes32()
            stamp.shallowMark = try reader.bytes32()
            stamp.reflogSize = try reader.u64()
            stamp.undoesPurge = try reader.flag()
            for _ in 0..<(try reader.u16()) { tips.append(try Self.commit(from: &reader)) }
            for _ in 0..<(try reader.u16()) { pulled.append(try Self.commit(from: &reader)) }
            for _ in 0..<(try reader.u16()) {
                reverted.append(
                    RevertedValue(id: VersionID(leading: try reader.copy(16)), commit: try Self.commit(from: &reader)))
            }
            for _ in 0..<(try reader.u32()) {
                forks.append((try Self.commit(from: &reader), try Recipients(encoded: reader.copy(reader.u32()))))
            }
            try reader.require(reader.isAtEnd)
        }
    }

    /// It becomes an argument of git's, so it must not pass for an option.
    private static func commit(from reader: inout ByteReader) throws -> String {
        let digits = try reader.copy(reader.u16())
        try reader.require(digits.allSatisfy(\.isASCIIHexDigit))
        return String(decoding: digits, as: UTF8.self)
    }

    var encoded: Bytes {
        var bytes = stamp.encoded
        for commits in [tips.suffix(Self.mostTips), pulled.suffix(Self.mostListed)] {
            bytes.append(u16: commits.count)
            for commit in commits { bytes.append(label: commit) }
        }
        bytes.append(u16: min(reverted.count, Self.mostListed))
        for value in reverted.suffix(Self.mostListed) {
            bytes += value.id.bytes
            bytes.append(label: value.commit)
        }
        bytes.append(u32: forks.count)
        for fork in forks {
            let recipients = fork.recipients.encoded
            bytes.append(label: fork.commit)
            bytes.append(u32: recipients.count)
            bytes += recipients
        }
        return bytes
    }
}
