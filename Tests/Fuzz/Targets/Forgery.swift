import VaultCrypto
import VaultSystem
import VaultText

@testable import VaultCore

/// Seals and signs any bytes as a vault, as a hostile writer could. What lies behind the encryption is the same in
/// every process, so that a saved input means the same when it is replayed.
enum Forgery {
    /// The first founds the vault.
    static let keys: [KeyPair] = (1...5).map { KeyPair(seed: SecretBytes(copying: Bytes(repeating: $0, count: 32))) }
    static let time = Timestamp(seconds: 1_800_000_000)
    static let pageKey = Bytes(repeating: 7, count: CipherKey.size)

    struct SealedPage {
        let row: Bytes
        let box: Bytes

        /// The row agrees with the page wherever the page can be read.
        init(unpadded: Bytes) {
            let plaintext = padded(unpadded)
            let entries = (try? Page(plaintext).entries) ?? []
            let (name, counts) = (entries.first?.nameBytes ?? [], Page.counts(of: entries[...]))
            box = CipherKey(SecretBytes(copying: pageKey)).seal(plaintext, nonce: CipherKey.onlyNonce)
            var row = Bytes()
            row.append(u16: name.count)
            row += name
            for number in [counts.live, counts.conflicts, box.count] { row.append(u32: number) }
            self.row = row + pageKey + Hash.blake2b(box).bytes
        }

        init(entries: [Bytes]) {
            var count = Bytes()
            count.append(u32: entries.count)
            self.init(unpadded: count + entries.joined())
        }
    }

    /// A record with a zero nonce, for `signed` to sign.
    static func record(_ changes: [MemberChange], closing: [Bytes32] = [], by signer: Int = 0) -> Bytes {
        let bytes = Record.encode(changes, closing: closing, after: .zero, signer: keys[signer], time: time)
        return Bytes(repeating: 0, count: 16) + bytes.dropFirst(16)
    }

    /// Mends the signature of each record that can be read and names one of our keys.
    static func signed(_ records: Bytes) -> Bytes {
        var (result, previous) = (records, Bytes32.zero)
        try? ByteReader.reading(records, .roster) { reader in
            while !reader.isAtEnd {
                let record = try Record(from: &reader, after: previous)
                let signature = key(signing: record.signingKey)?.sign(record.digest) ?? record.signature
                result.replaceSubrange(reader.offset - signature.count..<reader.offset, with: signature)
                previous = Hash.blake2b(record.digest.bytes + signature)
            }
        }
        return result
    }

    static func withMendedSize(_ entry: Bytes) -> Bytes {
        guard entry.count >= 2, case let start = (Int(entry[0]) << 8 | Int(entry[1])) + 7, start <= entry.count else {
            return entry
        }
        var head = Bytes(entry[..<(start - 4)])
        head.append(u32: entry.count - start)
        return head + entry[start...]
    }

    /// What follows the roster in a manifest.
    static func table(of pages: [SealedPage]) -> Bytes {
        var bytes = Bytes()
        bytes.append(u64: 3)
        bytes.append(time: time)
        bytes += keys[0].publicKey.signing.bytes
        bytes.append(u32: pages.count)
        return bytes + pages.flatMap(\.row)
    }

    static func file(records: Bytes, table: Bytes, pages: [SealedPage]) throws -> Bytes {
        let roster = try? records.withUnsafeBytes { try Roster($0) }
        var body = Bytes()
        body.append(u32: records.count)
        body += records + table
        let manifestKey = ManifestKey.random()
        // Only the slot that is opened has to be a real one.
        let format = roster?.hasSections == true ? FileFormat.sections : .whole
        let own =
            BoxSealer(for: [keys[0].publicKey]).map {
                manifestKey.sealed(by: $0, to: [0], bindingCommitment: format == .sections)
            } ?? []
        let boxes = Array(repeating: own, count: roster?.members.count ?? 1).flatMap { $0 }
        let content = pages.flatMap(\.box)
        let header = SealedFile.header(
            format: format, id: roster?.id ?? .zero,
            slots: Slots(boxes: boxes, locks: try (roster?.members.compactMap(\.salt) ?? []).map(lock)),
            manifestSize: Padding.size(for: body.count + PublicKey.signatureSize) + CipherKey.tagSize,
            pagesSize: content.count, commitment: manifestKey.commitment)
        let signer = Bytes32(Bytes(table.dropFirst(16).prefix(32))).flatMap(key(signing:)) ?? keys[0]
        let signature = signer.sign(
            Manifest.digest(format: format, checksum: header.checksum, hash: Hash.blake2b(body)))
        return header.bytes + manifestKey.cipher.seal(padded(body + signature), nonce: CipherKey.onlyNonce) + content
    }

    static func open(_ file: Bytes) throws -> Vault { try Vault(SealedFile(ByteSource(file)), key: keys[0]) }

    /// A slot that no passphrase opens, which spares Argon2id.
    static func lock(salt: Bytes) throws -> PassphraseLock {
        var bytes = Bytes()
        bytes.append(kdf: KDFParameters(salt: salt, cost: .interactive))
        return try ByteReader.reading(bytes + Bytes(repeating: 0, count: 48), .slots) { reader in
            try PassphraseLock(from: &reader)
        }
    }

    static func key(signing: Bytes32) -> KeyPair? { keys.first { $0.publicKey.signing == signing } }

    static func padded(_ bytes: Bytes) -> Bytes {
        bytes + Bytes(repeating: 0, count: Padding.size(for: bytes.count) - bytes.count)
    }
}
