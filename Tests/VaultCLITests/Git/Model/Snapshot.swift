import VaultCrypto
import VaultText

@testable import VaultCore

/// A value (`v12`), a note (`n13`) or a protected value (`s` and the start of its ciphertext). Each is written only once
/// in a run.
typealias Mark = String

extension Mark {
    var isProtectedValue: Bool { hasPrefix("s") }
}

/// What one file holds.
struct Snapshot: CustomStringConvertible {
    struct Item: Equatable {
        /// The marks of each current version, its value first. A removal has none.
        var heads: [[Mark]] = [[]]
        /// Those of history too.
        var kept: Set<Mark> = []

        var isConflict: Bool { heads.count > 1 }
        var isLive: Bool { heads != [[]] }
    }

    let bytes: Bytes
    let id: String
    let pin: String
    /// The pins of the roster's records, and of those that it has closed.
    let records: Set<String>
    let rights: [String: Rights]
    private let vault: Vault
    private(set) var items: [String: Item] = [:]
    private(set) var exposed: Set<String> = []

    init(_ bytes: Bytes, key: KeyPair) throws {
        vault = try Vault(SealedFile(ByteSource(bytes)), key: key)
        self.bytes = bytes
        pin = vault.roster.head.hex
        id = vault.id.hex
        records = Set(vault.roster.links.flatMap { [$0.record.hash] + $0.record.closes }.map(\.hex))
        rights = Dictionary(uniqueKeysWithValues: vault.roster.members.map { ($0.name, Rights($0.access)) })
        let exposure = Exposure(vault.roster).comparingValues(in: vault)
        try vault.forEach(prefix: "") { encoded in
            let entry = try encoded.decoded()
            if exposure.includes(entry) { exposed.insert(entry.name.text) }
            items[entry.name.text] = Item(
                heads: entry.heads.map(Self.marks), kept: Set(entry.versions.flatMap(Self.marks)))
        }
    }

    subscript(name: String) -> Item { items[name] ?? Item() }

    var conflicts: [String] { items.filter(\.value.isConflict).keys.sorted() }

    var hasSections: Bool { vault.roster.hasSections }

    func reads(_ name: String, as member: String) -> Bool { rights[member]?[name] != nil }

    func writes(_ name: String, as member: String) -> Bool { rights[member]?[name] ?? .reader >= .writer }

    /// 0 for no access.
    func level(of member: String, in area: Area) -> UInt8 { rights[member]?[area]?.rawValue ?? 0 }

    func section(holding area: Area) -> Section { vault.section(holding: area.utf8) }

    func opens(with key: KeyPair) -> Bool { vault.file.hasSlot(for: key) }

    /// Tries every slot of the area's section.
    func opens(_ area: Area, with key: KeyPair) -> Bool {
        guard let sealed = section(holding: area).sealed else { return opens(with: key) }
        let slots = try? Slots(Bytes(bytes[sealed.start...].prefix(sealed.record.slotsSize)), format: .sections)
        return ManifestKey.opening(slots?.boxes ?? [], with: key, commitment: sealed.record.commitment) != nil
    }

    var description: String {
        let entries = items.sorted { $0.key < $1.key }.map { name, item in
            let history = item.kept.subtracting(item.heads.joined()).sorted().joined(separator: " ")
            return "\(name)=\(item.heads.map { $0.joined(separator: "+") }.joined(separator: "|"))(\(history))"
        }
        let members = rights.sorted { $0.key < $1.key }.map { "\($0.key):\($0.value)" }
        return (entries + members + [String(pin.prefix(4))]).joined(separator: " ")
    }

    private static func marks(of version: Version) -> [Mark] {
        guard let content = version.content, let value = content["value"] else { return [] }
        let mark =
            content.protection == nil
            ? String(decoding: value, as: UTF8.self) : "s" + Hex.encode(Bytes(value.prefix(4)))
        return [mark] + (content.metadata.note.isEmpty ? [] : [content.metadata.note])
    }
}
