import VaultCrypto
import VaultText

/// The highest revisions that are known, of a file and of its sections.
package struct Revisions: Equatable, Sendable {
    package struct Mark: Equatable, Sendable {
        let epoch: Bytes32
        let revision: Int
        /// The digest of the section at that revision. Its signature has been checked.
        let digest: Bytes32
    }

    package var file: Int
    package private(set) var sections: [Folder: Mark] = [:]

    package init(file: Int = 0) { self.file = file }

    /// These revisions, raised to those of `vault`. A folder that has no section there is forgotten, unless `vault` is
    /// an older file.
    package func including(_ vault: Vault) -> Revisions {
        var result = Revisions(file: max(file, vault.revision))
        if vault.revision < file { result.sections = sections }
        for section in vault.sections where vault.roster.hasSections {
            let seen = isBehind(section) ? sections[section.folder] : nil
            result.sections[section.folder] =
                seen ?? Mark(epoch: section.epoch, revision: section.revision, digest: section.digest)
        }
        return result
    }

    /// Whether a later copy of the section has been seen.
    func isBehind(_ section: Section) -> Bool {
        // An equal revision is not behind: two branches can each reach the same number.
        sections[section.folder].map { !section.isLater(thanRevision: $0.revision - 1, of: $0.epoch) } ?? false
    }

    fileprivate init(from reader: inout ByteReader) throws {
        file = try reader.u64()
        // Release 1.0 wrote no sections, and a record that is overwritten in place may be read half done.
        var found: [Folder: Mark] = [:]
        guard let count = try? reader.u16() else { return }
        for _ in 0..<count {
            guard let text = try? reader.label(orEmpty: true), let epoch = try? reader.bytes32(),
                let revision = try? reader.u64(), let digest = try? reader.bytes32()
            else { return }
            found[Folder(stored: text) ?? .root] = Mark(epoch: epoch, revision: revision, digest: digest)
        }
        sections = found
    }

    fileprivate var encoded: Bytes {
        var bytes = Bytes()
        bytes.append(u64: file)
        bytes.append(u16: min(sections.count, Int(UInt16.max)))
        for (folder, mark) in sections.prefix(Int(UInt16.max)) {
            bytes.append(label: folder.text)
            bytes += mark.epoch.bytes
            bytes.append(u64: mark.revision)
            bytes += mark.digest.bytes
        }
        return bytes
    }
}

/// What a machine remembers of one path.
package struct KnownPath: Equatable, Sendable {
    package let id: Bytes32
    package let revisions: Revisions

    package init(id: Bytes32, revisions: Revisions) {
        self.id = id
        self.revisions = revisions
    }

    /// The record after seeing `vault` at a path whose record was `earlier`.
    package init(_ vault: Vault, after earlier: KnownPath?) {
        let seen = earlier.flatMap { $0.id == vault.id ? $0.revisions : nil } ?? Revisions()
        self.init(id: vault.id, revisions: seen.including(vault))
    }

    package init(encoded: Bytes) throws {
        self = try ByteReader.reading(encoded, .header) {
            KnownPath(id: try $0.bytes32(), revisions: try Revisions(from: &$0))
        }
    }

    package var encoded: Bytes { id.bytes + revisions.encoded }
}

/// What a machine remembers of one vault id.
package struct KnownVault: Sendable {
    /// `vault trust` accepted the vault.
    package var isAccepted = false
    /// Files that `vault trust` accepted although their signer may no longer write.
    package var acceptedFiles: [Bytes32] = []
    package private(set) var head: Bytes32
    /// Decoded only when a file's roster differs, which is rare.
    private var encodedRecipients: Bytes

    package init(_ recipients: Recipients) {
        head = recipients.roster.head
        encodedRecipients = recipients.encoded
    }

    package init(encoded: Bytes) throws {
        (isAccepted, acceptedFiles, head, encodedRecipients) = try ByteReader.reading(encoded, .roster) {
            reader in
            let isAccepted = try reader.flag()
            var files: [Bytes32] = []
            for _ in 0..<(try reader.u32()) { files.append(try reader.bytes32()) }
            return (isAccepted, files, try reader.bytes32(), try reader.rest())
        }
    }

    package var encoded: Bytes {
        var bytes = Bytes()
        bytes.append(flag: isAccepted)
        bytes.append(u32: acceptedFiles.count)
        return bytes + acceptedFiles.flatMap(\.bytes) + head.bytes + encodedRecipients
    }

    /// The newest roster seen, with its passphrase slots.
    package func recipients() throws -> Recipients {
        let recipients = try Recipients(encoded: encodedRecipients)
        // A stored chain that was cut between two records still parses, so its last record is compared with the known
        // head.
        guard recipients.roster.head == head else { throw VaultError.damaged(.roster) }
        return recipients
    }

    /// Whether the record is undamaged. Where it is about `present`, which is usual, nothing needs decoding.
    package func isWhole(beside present: Recipients) -> Bool {
        (head == present.roster.head && encodedRecipients == present.encoded) || (try? recipients()) != nil
    }

    package mutating func remember(_ recipients: Recipients) {
        (head, encodedRecipients) = (recipients.roster.head, recipients.encoded)
    }
}
