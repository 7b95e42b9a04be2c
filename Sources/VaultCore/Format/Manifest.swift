import VaultCrypto
import VaultText

/// One row of the page table. The name and the key stay in the manifest's locked buffer.
struct PageRow: Sendable {
    let firstName: Range<Int>
    let liveCount: Int
    let conflictCount: Int
    /// Where the page lies, counted from the first page.
    let place: Range<Int>
    let keyOffset: Int
    let hash: Bytes32
}

/// The decrypted manifest. Reading it checks its shape; `Vault` checks who signed it.
struct Manifest: Sendable {
    let roster: Roster
    let revision: Int
    let time: Timestamp
    let signer: Bytes32
    let rows: [PageRow]
    /// The hash of the signed part.
    let hash: Bytes32
    let signature: Bytes
    private let plaintext: SecretBytes

    init(_ plaintext: SecretBytes, pagesSize: Int) throws {
        self.plaintext = plaintext
        (roster, revision, time, signer, rows, hash, signature) = try plaintext.lend { bytes in
            var reader = ByteReader(bytes, .manifest)
            let roster = try Roster(reader.take(reader.u32()))
            let revision = try reader.u64()
            let time = try reader.time()
            let signer = try reader.bytes32()
            try reader.require(revision > 0)
            let rows = try Self.readRows(&reader)
            try reader.require(rows.last?.place.upperBound == pagesSize)
            let hash = Hash.blake2b(reader.taken(since: 0))
            let signature = try reader.copy(PublicKey.signatureSize)
            try reader.padding()
            return (roster, revision, time, signer, rows, hash, signature)
        }
    }

    private static func readRows(_ reader: inout ByteReader) throws -> [PageRow] {
        let count = try reader.u32()
        var rows: [PageRow] = []
        rows.reserveCapacity(min(count, 1 << 14))
        var previous = UnsafeRawBufferPointer(start: nil, count: 0)
        var end = 0
        for _ in 0..<count {
            let name = try reader.take(reader.u16())
            let firstName = reader.offset - name.count..<reader.offset
            try reader.require(previous.precedes(name) || count == 1)
            let live = try reader.u32()
            let conflicts = try reader.u32()
            let size = try reader.u32()
            let keyOffset = reader.offset
            _ = try reader.take(CipherKey.size)
            rows.append(
                PageRow(
                    firstName: firstName, liveCount: live, conflictCount: conflicts, place: end..<end + size,
                    keyOffset: keyOffset, hash: try reader.bytes32()))
            previous = name
            end = end + size
        }
        return rows
    }

    /// What the writer signs.
    static func digest(checksum: Bytes32, hash: Bytes32) -> Bytes32 {
        Hash.blake2b(Bytes("vault1 file".utf8) + checksum.bytes + hash.bytes)
    }

    func key(of row: PageRow) -> CipherKey {
        CipherKey(plaintext.slice(row.keyOffset..<row.keyOffset + CipherKey.size))
    }

    func firstName(of row: PageRow) -> Bytes { plaintext.lend { Bytes($0[row.firstName]) } }

    /// The page that holds `name` if any does, and that would receive it.
    func pageIndex(for name: UnsafeRawBufferPointer) -> Int {
        plaintext.lend { bytes in
            let next = firstIndex(below: rows.count) {
                name.precedes(UnsafeRawBufferPointer(rebasing: bytes[rows[$0].firstName]))
            }
            return max(0, next - 1)
        }
    }
}
