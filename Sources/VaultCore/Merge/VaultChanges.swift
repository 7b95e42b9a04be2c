/// What changed between two revisions, by name alone.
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
    }

    package struct OfMember: Sendable {
        /// As they are afterwards or, if they were removed, as they were.
        package let member: Member
        package let kind: Kind
    }

    package private(set) var entries: [OfEntry] = []
    package private(set) var members: [OfMember] = []
    /// Folders that the key does not open, and whose section is another one afterwards, with who signed that.
    package private(set) var closedFolders: [(folder: Folder, signer: String)] = []
    /// Current versions that the earlier side had and the later has never heard of, which only git can cause.
    package private(set) var takenOut: [VersionID] = []
    /// Versions that are new to the later side, and have a current secret.
    package private(set) var broughtIn: [(name: EntryName, id: VersionID)] = []

    package var isEmpty: Bool { entries.isEmpty && members.isEmpty && closedFolders.isEmpty }

    /// Nil stands for no file.
    package init(from earlier: Vault?, to later: Vault?) throws { self.init(try Difference(later, earlier)) }

    /// The left side of `difference` is the later one.
    package init(_ difference: Difference) {
        let (later, earlier, pairs) = (difference.left, difference.right, difference.pairs)
        let erasures = Erasures(pairs)
        let oldNames = Self.oldNames(in: pairs, along: erasures.trail)
        let before = pairs.rights
        let vacated = Set(oldNames.values)
        for pair in pairs {
            let earlier = oldNames[pair.name].flatMap { before[$0] } ?? (vacated.contains(pair.name) ? nil : pair.right)
            var change = Self.change(from: earlier, to: pair.left, named: pair.name)
            change.erasesHistory = pair.right.map { !erasures.erased(of: $0).isEmpty } ?? false
            if let oldName = oldNames[pair.name] {
                change.kind = .moved
                change.oldName = oldName
            }
            if earlier?.state ?? [] != pair.left?.state ?? [] || change.erasesHistory || change.kind == .moved {
                entries.append(change)
            }
            takenOut += Self.values(of: pair.right, unknownTo: pair.left)
            broughtIn +=
                pair.left?.currentSecretIDs.filter { pair.right?.knownIDs.contains($0) != true }.map { (pair.name, $0) }
                ?? []
        }
        for section in later?.sections ?? [] {
            let before = earlier?.section(holding: section.folder.bytes)
            guard !section.isReadable || before?.isReadable == false, before?.digest != section.digest else { continue }
            closedFolders.append((section.folder, section.signer.name))
        }
        compare(members: earlier?.roster.members ?? [], with: later?.roster.members ?? [])
    }

    private static func values(of entry: Entry?, unknownTo other: Entry?) -> [VersionID] {
        entry?.heads.filter { $0.content != nil && other?.knownIDs.contains($0.id) != true }.map(\.id) ?? []
    }

    /// By new name.
    private static func oldNames(in pairs: [Difference.Pair], along trail: MoveTrail) -> [EntryName: EntryName] {
        let live = Set(pairs.filter { $0.left?.status ?? .removed != .removed }.map(\.name))
        var names: [EntryName: EntryName] = [:]
        for pair in pairs where pair.right?.status == .live {
            guard let head = pair.right?.versions.last else { continue }
            let place = trail.whereabouts(of: head.id, in: pair.name).name
            if place != pair.name, live.contains(place) { names[place] = pair.name }
        }
        return names
    }

    private static func change(from earlier: Entry?, to later: Entry?, named name: EntryName) -> OfEntry {
        guard let new = later?.heads.compactMap(\.content).last else { return OfEntry(name: name, kind: .removed) }
        var change = OfEntry(name: name, kind: .added, fields: new.fields.map(\.name))
        change.isInConflict = later?.status == .conflict
        guard let earlier, earlier.status != .removed else { return change }
        change.kind = .changed
        change.fields = []
        for old in earlier.heads.compactMap(\.content) {
            for new in later?.heads.compactMap(\.content) ?? [] {
                change.fields += new.fieldNames(differingIn: old).filter { !change.fields.contains($0) }
                change.metadata += new.metadataNames(differingIn: old).filter { !change.metadata.contains($0) }
            }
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

extension Entry {
    /// The heads, and the versions before them in which the secret was the same.
    package var currentSecretIDs: [VersionID] {
        let contents = heads.compactMap(\.content)
        return versions.filter { contents.contains(where: $0.hasSameSecret) }.map(\.id)
    }
}

extension Content {
    /// The fields that were added, changed or dropped since `earlier`.
    package func fieldNames(differingIn earlier: Content) -> [String] {
        (fields.filter { earlier.field($0.name) != $0 } + earlier.fields.filter { self[$0.name] == nil }).map(\.name)
    }

    /// Words for whatever else differs.
    package func metadataNames(differingIn earlier: Content) -> [String] {
        let parts = [
            ("kind", earlier.kind != kind), ("note", earlier.metadata.note != metadata.note),
            ("owner", earlier.metadata.owner != metadata.owner), ("tags", earlier.metadata.tags != metadata.tags),
            ("expiry", earlier.metadata.expires != metadata.expires), ("protection", earlier.protection != protection),
        ]
        return parts.filter { $0.1 }.map { $0.0 }
    }
}
