import VaultCrypto
import VaultText

@testable import VaultCore

/// A value (`v12`), a note (`n13`) or a protected value (`s` and the start of its ciphertext). Each is written only once
/// in a run, so the model follows an edit by its mark.
typealias Mark = String

extension Mark {
    var isClearValue: Bool { hasPrefix("v") }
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
    /// The names under which each mark is current.
    private(set) var places: [Mark: [String]] = [:]
    /// The versions that hold each mark.
    private(set) var holders: [Mark: Set<VersionID>] = [:]
    /// Each entry's versions with their ids and parents, for the transcript of a failure.
    private(set) var graphs: [String: String] = [:]
    /// The kept versions that are no longer current.
    private(set) var pastIDs: Set<VersionID> = []
    private(set) var purgedIDs: Set<VersionID> = []
    private(set) var prunedIDs: Set<VersionID> = []
    private(set) var current: Set<Mark> = []
    private(set) var kept: Set<Mark> = []

    init(_ bytes: Bytes, key: KeyPair) throws {
        vault = try Vault(SealedFile(ByteSource(bytes)), key: key)
        self.bytes = bytes
        pin = vault.roster.head.hex
        id = vault.id.hex
        records = Set(vault.roster.links.flatMap { [$0.record.hash] + $0.record.closes }.map(\.hex))
        rights = Dictionary(uniqueKeysWithValues: vault.roster.members.map { ($0.name, Rights($0.access)) })
        try vault.forEach(prefix: "") { encoded in
            let entry = try encoded.decoded()
            let item = Item(heads: entry.heads.map(Self.marks), kept: Set(entry.versions.flatMap(Self.marks)))
            items[entry.name.text] = item
            for mark in Set(item.heads.joined()) { places[mark, default: []].append(entry.name.text) }
            kept.formUnion(item.kept)
            pastIDs.formUnion(entry.versions.dropLast(entry.headCount).map(\.id))
            purgedIDs.formUnion(entry.purged)
            prunedIDs.formUnion(entry.pruned)
            let short = { (ids: [VersionID]) in ids.map { Hex.encode(Bytes($0.bytes.prefix(2))) }.joined(separator: ",")
            }
            let versions = entry.versions.map {
                "\(short([$0.id]))<\(short($0.parents)) \(Self.marks(of: $0).joined(separator: "+"))"
            }
            graphs[entry.name.text] = "\(versions) pruned \(short(entry.pruned)) purged \(short(entry.purged))"
            for version in entry.versions {
                for mark in Self.marks(of: version) { holders[mark, default: []].insert(version.id) }
            }
        }
        current = Set(places.keys)
    }

    subscript(name: String) -> Item { items[name] ?? Item() }

    var conflicts: [String] { items.filter(\.value.isConflict).keys.sorted() }

    func isInConflict(_ mark: Mark) -> Bool { places[mark, default: []].contains { self[$0].isConflict } }

    /// Whether versions that `other` keeps under `name` have been purged from it here, as a move does.
    func hasLeft(_ name: String, keptBy other: Snapshot) -> Bool {
        let entries = [vault, other.vault].map { try? $0.entry(EntryName(name)) }
        return entries[1]?.versions.contains { $0.content != nil && entries[0]?.purged.contains($0.id) == true } == true
    }

    /// Whether this copy has heard of a version without `mark` that `other` has added to `name`.
    func knowsChange(to name: String, of other: Snapshot, since base: Snapshot, without mark: Mark) -> Bool {
        let entries = [vault, other.vault, base.vault].map { try? $0.entry(EntryName(name)) }
        return entries[1]?.versions.contains {
            !Self.marks(of: $0).contains(mark) && entries[0]?.knownIDs.contains($0.id) == true
                && entries[2]?.knownIDs.contains($0.id) != true
        } == true
    }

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
