import VaultCore
import VaultText

/// What a machine remembers of the history of one vault in one work tree.
struct GitRecord {
    private static let mostTips = 16

    /// Commits that were HEAD at a write. Their history has been searched for removals and for dropped sides.
    private(set) var heads: [String] = []
    /// The local branches at the last write. Their history has been searched for removals.
    var branches: [String] = []
    /// The last removal on each line of members in that history. It binds after its branch is gone, and after `vault trust`.
    private(set) var revocations: [Revoking] = []

    init() {}

    mutating func note(head: String) { heads = (heads.filter { $0 != head } + [head]).suffix(Self.mostTips) }

    mutating func note(_ found: [Revoking]) {
        for next in found where !revocations.contains(where: { $0.roster.supersedes(next.roster) }) {
            revocations = revocations.filter { !next.roster.supersedes($0.roster) } + [next]
        }
    }

    init(encoded: Bytes) throws {
        try ByteReader.reading(encoded, .header) { reader in
            for _ in 0..<(try reader.u32()) { heads.append(try Self.commit(from: &reader)) }
            for _ in 0..<(try reader.u32()) { branches.append(try Self.commit(from: &reader)) }
            for _ in 0..<(try reader.u32()) { revocations.append(try Self.revoking(from: &reader)) }
        }
    }

    /// Of release 1.1's record only the removals still count.
    init(encodedByRelease1_1 encoded: Bytes) throws {
        try ByteReader.reading(encoded, .header) { reader in
            _ = try reader.copy(105)
            for prefixSize in [0, 0, 16] {
                for _ in 0..<(try reader.u16()) { _ = try (reader.copy(prefixSize), Self.commit(from: &reader)) }
            }
            for _ in 0..<(try reader.u32()) { revocations.append(try Self.revoking(from: &reader)) }
        }
    }

    private static func revoking(from reader: inout ByteReader) throws -> Revoking {
        Revoking(commit: try commit(from: &reader), recipients: try Recipients(encoded: reader.copy(reader.u32())))
    }

    /// It is handed to git, so it must not pass for an option.
    private static func commit(from reader: inout ByteReader) throws -> String {
        let digits = try reader.copy(reader.u16())
        try reader.require(digits.allSatisfy(\.isASCIIHexDigit))
        return String(decoding: digits, as: UTF8.self)
    }

    var encoded: Bytes {
        var bytes = Bytes()
        for commits in [heads, branches] {
            bytes.append(u32: commits.count)
            for commit in commits { bytes.append(label: commit) }
        }
        bytes.append(u32: revocations.count)
        for revoking in revocations {
            bytes.append(label: revoking.commit)
            bytes.append(u32: revoking.recipients.encoded.count)
            bytes += revoking.recipients.encoded
        }
        return bytes
    }
}
