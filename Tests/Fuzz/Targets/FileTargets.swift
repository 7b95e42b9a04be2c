import VaultCrypto
import VaultSystem
import VaultText

@testable import VaultCore

extension FuzzTarget {
    /// The preamble and the slots, as anyone without a key can write them.
    static let file = FuzzTarget(name: "file", seeds: fileSeeds) { input in
        try attempt { try SealedFile(ByteSource(input)) }
        let bytes = withMendedChecksum(input)
        guard let file = try attempt({ try SealedFile(ByteSource(bytes), anySize: true) }) else { return false }
        let header = SealedFile.header(
            format: file.format, id: file.id, slots: file.slots, manifestSize: file.manifest.count,
            pagesSize: file.pagesSize, commitment: file.commitment)
        // Format 2 skips slots of other types.
        try require(file.format == .sections || bytes.starts(with: header.bytes), "a header has one encoding")
        guard let vault = try attempt({ try Vault(file, key: Forgery.keys[0]) }) else { return false }
        return try vault.readEverything() != nil
    }

    /// A manifest without its signature and padding, over sound pages.
    static let manifest = FuzzTarget(name: "manifest", seeds: manifestSeeds) { input in
        guard input.count >= 4 else { return false }
        // The table comes first, so that a roster can grow without a length to mend.
        let size = Int(input[0]) << 8 | Int(input[1])
        let (table, records) = (Bytes(input[2...].prefix(size)), Forgery.signed(Bytes(input[2...].dropFirst(size))))
        let file = try Forgery.file(records: records, table: table, pages: Specimens.pages)
        guard let vault = try attempt({ try Forgery.open(file) }) else { return false }
        try requireOneEncoding(vault.roster)
        _ = vault.roster.predecessors(of: Forgery.keys[4])
        let entries = try vault.readEverything()
        if let entries { try vault.editEverything(entries) }
        let honest = honestVaults[input.count % honestVaults.count]
        for (ours, theirs) in [(vault, honest), (honest, vault)] {
            var trust = Trust(key: Forgery.keys[0].publicKey)
            trust.known = try KnownVault(encoded: KnownVault(theirs.recipients).encoded)
            try attempt { try trust.assess(ours) }
            try ours.merge(
                theirs, areSound: entries != nil, known: ours === vault ? nil : honestVaults.last?.recipients)
        }
        return entries != nil
    }

    /// The entries of two copies of one vault, with sound manifests.
    static let page = FuzzTarget(name: "page", seeds: pageSeeds) { input in
        var sides: [(vault: Vault, entries: [Entry]?)] = []
        for page in pages(in: input) {
            let table = Forgery.table(of: [page])
            let vault = try Forgery.open(Forgery.file(records: Specimens.founding, table: table, pages: [page]))
            sides.append((vault, try vault.readEverything()))
        }
        let areSound = sides.allSatisfy { $0.entries != nil }
        if let entries = sides[0].entries { try sides[0].vault.editEverything(entries) }
        try sides[0].vault.merge(sides[1].vault, areSound: areSound)
        return areSound
    }

    private static let honestVaults: [Vault] = Specimens.rosters.compactMap {
        try? Forgery.open(Specimens.file(roster: $0))
    }

    private static func fileSeeds() throws -> [Bytes] { try Specimens.rosters.prefix(2).map(Specimens.file) }

    private static func withMendedChecksum(_ file: Bytes) -> Bytes {
        let end = (file.starts(with: FileFormat.sections.magic) ? FileFormat.sections : .whole).preambleSize
        guard file.count >= end else { return file }
        let slots = file[end...].prefix(file[(end - 80)..<(end - 76)].reduce(0) { $0 << 8 | Int($1) })
        let checked = file[..<(end - Bytes32.size)]
        return checked + Hash.blake2b(Bytes(checked + slots)).bytes + file[end...]
    }

    private static func manifestSeeds() -> [Bytes] {
        var start = Bytes()
        let table = Forgery.table(of: Specimens.pages)
        start.append(u16: table.count)
        return Specimens.rosters.map { start + table + $0 }
    }

    static func requireOneEncoding(_ roster: Roster) throws {
        var rest = roster.encoded[...]
        for record in roster.links.map(\.record) {
            let again = Record.encode(
                record.changes, closing: record.closes, after: .zero, signer: Forgery.keys[0], time: record.time)
            // The nonce, the signer and the signature are copied, not decoded.
            let stored = rest.prefix(again.count)
            try require(stored.dropFirst(56).dropLast(64) == again.dropFirst(56).dropLast(64), "one encoding")
            rest = rest.dropFirst(again.count)
        }
        try require(rest.isEmpty, "a roster has one encoding")
    }

    private static let entryMark: UInt8 = 0xf5

    /// Input that starts with the mark holds entries for our side and theirs in turn. Any other is our page itself.
    private static func pages(in input: Bytes) -> [Forgery.SealedPage] {
        guard input.first == entryMark else { return [Forgery.SealedPage(unpadded: input), Specimens.pages[0]] }
        let entries = input.parts(between: entryMark).dropFirst().map(Forgery.withMendedSize)
        return [0, 1].map { side in
            Forgery.SealedPage(entries: stride(from: side, to: entries.count, by: 2).map { entries[$0] })
        }
    }

    private static func pageSeeds() throws -> [Bytes] {
        let entries = try Specimens.entries()
        let pairs: [Bytes] = entries.map { [entryMark] + $0.ours + [entryMark] + $0.theirs }
        let page: Bytes = [0, 0, 0, 2] + entries[0].theirs + entries[1].theirs
        return pairs + [pairs.flatMap { $0 }, page]
    }
}
