import VaultCrypto
import VaultText

/// What changed between two revisions, for display.
package struct VaultChanges: Sendable {
    package enum Kind: String, Sendable { case added, changed, removed, moved }

    package struct OfEntry: Sendable {
        package let name: EntryName
        package var kind: Kind
        /// The fields that were added, changed or dropped.
        package var fields: [String] = []
        /// What else changed, such as the note.
        package var metadata: [String] = []
        package var oldName: EntryName?
        package var erasesHistory = false
        package var isInConflict = false
        /// For `git diff --reveal`. In a conflict, each is the last side that has content.
        package var before: Content?
        package var after: Content?
    }

    package struct OfMember: Sendable {
        /// As they are afterwards or, if they were removed, as they were.
        package let member: Member
        package let kind: Kind
    }

    package private(set) var entries: [OfEntry] = []
    package private(set) var members: [OfMember] = []
    /// Folders that the key does not open, and whose section is another one afterwards, with who signed that.
    package private(set) var closedFolders: [(folder: Folder, signer: String, hasNewMembers: Bool)] = []

    package var isEmpty: Bool { entries.isEmpty && members.isEmpty && closedFolders.isEmpty }

    /// Nil stands for no file.
    package init(from earlier: Vault?, to later: Vault?) throws {
        let pairs = try Difference(earlier, later).pairs
        var arrivals = Arrivals(in: pairs)
        var sources: [EntryName: Entry] = [:]
        for pair in pairs {
            guard let before = pair.left, before.status == .live, let head = before.versions.last,
                pair.right?.purged.contains(head.id) == true, let target = arrivals.claim(head, leaving: pair.name)
            else { continue }
            sources[target] = before
        }
        let vacated = Set(sources.values.map(\.name))
        for pair in pairs {
            let before = sources[pair.name] ?? (vacated.contains(pair.name) ? nil : pair.left)
            var change = Self.change(from: before, to: pair.right, named: pair.name)
            let purged = Set(pair.right?.purged ?? [])
            change.erasesHistory =
                pair.left?.versions.contains { $0.content != nil && purged.contains($0.id) && !arrivals.has($0) }
                == true
            if let source = sources[pair.name] { (change.kind, change.oldName) = (.moved, source.name) }
            if !before.readsTheSame(as: pair.right) || change.erasesHistory || change.kind == .moved {
                entries.append(change)
            }
        }
        for section in later?.sections ?? [] {
            let before = earlier?.section(holding: section.folder.bytes)
            guard !section.isReadable || before?.isReadable == false, before?.digest != section.digest else { continue }
            closedFolders.append((section.folder, section.signer.name, before?.epoch != section.epoch))
        }
        compare(members: earlier?.roster.members ?? [], with: later?.roster.members ?? [])
    }

    private static func change(from earlier: Entry?, to later: Entry?, named name: EntryName) -> OfEntry {
        let (olds, news) = (earlier?.heads.compactMap(\.content) ?? [], later?.heads.compactMap(\.content) ?? [])
        let kind: Kind = news.isEmpty ? .removed : olds.isEmpty ? .added : .changed
        var change = OfEntry(
            name: name, kind: kind, isInConflict: later?.status == .conflict, before: olds.last, after: news.last)
        if kind == .added { change.fields = news.last?.fields.map(\.name) ?? [] }
        for (old, new) in olds.flatMap({ old in news.map { (old, $0) } }) {
            change.fields += new.fieldNames(differingIn: old).filter { !change.fields.contains($0) }
            change.metadata += new.metadataNames(differingIn: old).filter { !change.metadata.contains($0) }
        }
        return change
    }

    private mutating func compare(members earlier: [Member], with later: [Member]) {
        let before = Dictionary(earlier.map { ($0.origin, $0) }) { first, _ in first }
        for member in later where before[member.origin] != member {
            members.append(OfMember(member: member, kind: before[member.origin] == nil ? .added : .changed))
        }
        let staying = Set(later.map(\.origin))
        members += earlier.filter { !staying.contains($0.origin) }.map { OfMember(member: $0, kind: .removed) }
    }
}

/// The versions that are new to the later side. A version that was erased under one name, and is among these under another,
/// seems to have moved.
private struct Arrivals {
    private var names: [Bytes32: [(name: EntryName, isLive: Bool)]] = [:]
    private var claimed: Set<EntryName> = []

    init(in pairs: [Difference.Pair]) {
        guard pairs.contains(where: { $0.right?.purged.isEmpty == false }) else { return }
        for pair in pairs {
            let known = Set(pair.left?.knownIDs ?? [])
            for version in pair.right?.versions ?? [] where !known.contains(version.id) {
                guard let mark = Self.mark(of: version) else { continue }
                names[mark, default: []].append((pair.name, pair.right?.status != .removed))
            }
        }
    }

    func has(_ version: Version) -> Bool { Self.mark(of: version).map { names[$0] != nil } ?? false }

    /// Where `version` went. Each name is given once, since several entries can hold the same.
    mutating func claim(_ version: Version, leaving source: EntryName) -> EntryName? {
        let places = Self.mark(of: version).flatMap { names[$0] } ?? []
        // `forget` puts the current value back under its own name.
        guard let place = places.first(where: { $0.isLive && $0.name != source && !claimed.contains($0.name) }),
            !places.contains(where: { $0.name == source })
        else { return nil }
        claimed.insert(place.name)
        return place.name
    }

    private static func mark(of version: Version) -> Bytes32? {
        guard let content = version.content else { return nil }
        var bytes = Bytes()
        bytes.append(time: version.rotation.time)
        content.encode(to: &bytes)
        return Hash.blake2b(bytes)
    }
}
