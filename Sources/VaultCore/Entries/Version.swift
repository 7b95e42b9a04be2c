import VaultCrypto
import VaultText

package struct VersionID: Hashable, Comparable, Sendable {
    let high: UInt64
    let low: UInt64

    static func random() -> VersionID { VersionID(leading: Random.bytes(16)) }

    package static func < (left: VersionID, right: VersionID) -> Bool {
        (left.high, left.low) < (right.high, right.low)
    }
}

extension VersionID {
    /// An id that every copy arrives at by itself, so that doing the same thing apart is no conflict.
    init(_ purpose: String, from ids: [VersionID]) {
        var seed = Bytes("vault1 \(purpose)".utf8)
        for id in ids { seed.append(id: id) }
        self.init(leading: Hash.blake2b(seed).bytes)
    }

    /// This id or, if it is taken, one that follows from it.
    func avoiding(_ taken: Set<VersionID>) -> VersionID {
        taken.contains(self) ? VersionID("again", from: [self]).avoiding(taken) : self
    }

    package var bytes: Bytes {
        var bytes = Bytes()
        bytes.append(id: self)
        return bytes
    }

    package init(leading bytes: Bytes) {
        (high, low) = bytes.withUnsafeBytes {
            (
                $0.loadUnaligned(as: UInt64.self).bigEndian,
                $0.loadUnaligned(fromByteOffset: 8, as: UInt64.self).bigEndian
            )
        }
    }
}

/// When a version's secret fields took their values. It carries over a change of metadata, a move and a restore.
package struct Rotation: Equatable, Sendable {
    package let time: Timestamp
    /// The start of the roster's head at that time. Anyone removed since has been able to read the values.
    let epoch: UInt64
}

package struct Version: Equatable, Sendable {
    package let id: VersionID
    /// One more than the deepest parent. It orders history where clocks disagree.
    let depth: Int
    package let time: Timestamp
    package let author: String
    /// In ascending order.
    let parents: [VersionID]
    /// Nil for a tombstone.
    package internal(set) var content: Content?
    package internal(set) var rotation = Rotation(time: Timestamp(seconds: 0), epoch: 0)

    static func depth(after parents: ArraySlice<Version>) -> Int {
        min((parents.lazy.map(\.depth).max() ?? 0) + 1, Int(UInt32.max))
    }

    package var holdsValueInTheClear: Bool { content != nil && content?.protection == nil }
    var stamp: Stamp { Stamp(author: author, time: time, epoch: rotation.epoch) }

    func precedes(_ other: Version) -> Bool { (depth, time, id) < (other.depth, other.time, other.id) }

    func hasSameSecret(as other: Content) -> Bool { content.map(other.keepsSecret) ?? false }
}

/// Who writes, when, and under which roster.
struct Stamp {
    let author: String
    let time: Timestamp
    let epoch: UInt64
}
