import VaultCrypto
import VaultText

/// Tells values that were erased on purpose from those that only moved, between two revisions.
struct Erasures {
    let trail: MoveTrail
    /// Release 1.0 left no trail, so its moves show only as the same content under another name.
    private var arrivals: Set<Bytes32> = []
    private let later: ChangedEntries

    /// Each pair's `left` is the later side.
    init(_ pairs: [Difference.Pair]) {
        later = pairs.lefts
        trail = MoveTrail(later)
        guard later.values.contains(where: { !$0.purged.isEmpty }) else { return }
        for pair in pairs {
            let known = Set(pair.right?.knownIDs ?? [])
            for version in pair.left?.versions ?? [] where !known.contains(version.id) {
                if let mark = Self.mark(of: version) { arrivals.insert(mark) }
            }
        }
    }

    /// The values of `earlier` that the later side has erased.
    func erased(of earlier: Entry) -> [VersionID] {
        guard let after = later[earlier.name], !after.purged.isEmpty else { return [] }
        // A move to another section leaves a tombstone that says so, and no trail to follow.
        let known = Set(earlier.knownIDs)
        if after.moves.contains(where: { !known.contains($0.departure) && trail.endsAt($0) }) { return [] }
        return earlier.versions.filter { version in
            trail.whereabouts(of: version.id, in: earlier.name).isErased
                && Self.mark(of: version).map(arrivals.contains) == false
        }.map(\.id)
    }

    private static func mark(of version: Version) -> Bytes32? {
        guard let content = version.content else { return nil }
        var bytes = Bytes()
        bytes.append(time: version.time)
        bytes.append(label: version.author)
        content.encode(to: &bytes)
        return Hash.blake2b(bytes)
    }
}

/// What it takes to do one purge again: the ids that it erased, and the tombstone or protected version that it left.
/// It holds no value in the clear.
package struct Purge: Sendable {
    package let entry: Entry
    /// Those of the erased versions that the change kept nowhere. A recorded purge has none.
    package private(set) var secrets: Set<Bytes32> = []

    package init(recorded entry: Entry) { self.entry = entry }

    private init(of ids: [VersionID], leaving later: Entry, time: Timestamp) {
        var record = Entry(name: later.name, pruned: later.pruned)
        let last = later.versions.lastIndex {
            ($0.content == nil || $0.content?.protection != nil) && $0.parents.contains(where: later.purged.contains)
        }
        record.versions = later.versions.prefix(last.map { $0 + 1 } ?? 0).filter {
            $0.content == nil || $0.content?.protection != nil
        }
        record.headCount = min(1, record.versions.count)
        // The other purged ids may only have moved. As pruned ones they still count as ancestors.
        record.pruned = Set(later.pruned + later.purged).subtracting(ids).sorted()
        record.purged = ids.sorted()
        if last == nil { record.append(nil, by: Stamp(author: "purge", time: time, epoch: 0)) }
        entry = record
    }

    /// The purges, protections among them, that lie between two revisions.
    package static func between(_ earlier: Vault, and later: Vault) throws -> [Purge] {
        let pairs = try Difference(later, earlier).pairs
        let erasures = Erasures(pairs)
        lazy var kept = Set(pairs.flatMap { $0.left?.secrets ?? [] })
        return pairs.compactMap { pair in
            guard let after = pair.left, let before = pair.right else { return nil }
            let erased = erasures.erased(of: before)
            // Doing that again would hide nothing, and could take the current value from an older branch.
            let versions = before.versions.filter { erased.contains($0.id) && !after.keepsAll(of: $0) }
            guard !versions.isEmpty else { return nil }
            var purge = Purge(of: versions.map(\.id), leaving: after, time: later.time)
            purge.secrets = Set(versions.flatMap(\.secrets)).subtracting(kept)
            return purge
        }
    }

    /// Both purges of one name, as one.
    package func joined(with other: Purge) -> Purge {
        var record = Entry.merged(ours: entry, theirs: other.entry)
        // That merge may erase what one of them left, which nobody purged.
        let erased = Set(entry.purged + other.entry.purged).subtracting(record.versions.map(\.id))
        record.pruned = Set(record.pruned + record.purged).subtracting(erased).sorted()
        record.purged = erased.sorted()
        return Purge(recorded: record)
    }

    /// The entries of `vault` that hold a value which one of `purges` erased, each with that purge done again.
    package static func redone(_ purges: [Purge], in vault: Vault) throws -> [(entry: Entry, purge: Int)] {
        guard !purges.isEmpty else { return [] }
        // Whoever made a purge may not write outside its section.
        let layout = vault.roster.layout
        var erased: [Folder: [VersionID: Int]] = [:]
        for (index, purge) in purges.enumerated() {
            let folder = layout.folder(holding: purge.entry.name)
            for id in purge.entry.purged.flatMap(\.family) { erased[folder, default: [:]][id] = index }
        }
        var results: [(entry: Entry, purge: Int)] = []
        try vault.forEach(prefix: "") { encoded in
            guard let erased = erased[layout.folder(holding: try encoded.name())] else { return }
            var entry = try encoded.decoded()
            var found: [Int: [VersionID]] = [:]
            for version in entry.versions where version.content != nil {
                guard let index = version.id.family.lazy.compactMap({ erased[$0] }).first else { continue }
                found[index, default: []].append(version.id)
            }
            for (index, ids) in found.sorted(by: { $0.key < $1.key }) { purges[index].erase(ids, in: &entry) }
            if let index = found.keys.min() { results.append((entry, index)) }
        }
        return results
    }

    private func erase(_ ids: [VersionID], in holder: inout Entry) {
        guard holder.status == .conflict else { return eraseSettled(ids, in: &holder) }
        // Each side keeps its place, so that "ours" and "theirs" still mean what the user was shown.
        var heads = Array(holder.heads)
        let history = holder.versions.dropLast(heads.count) + heads.filter { ids.contains($0.id) }
        if let left = entry.versions.last {
            for (index, head) in heads.enumerated() where ids.contains(head.id) {
                let isFree = !holder.knownIDs.contains(left.id) && !heads.contains { $0.id == left.id }
                let isSame = isFree && holder.name == entry.name && left.parents == [head.id]
                heads[index] = left.repeated(as: isSame ? left.id : .random(), depth: head.depth, parents: [head.id])
            }
            holder.versions = history + heads
        }
        holder.purgeHistory { ids.contains($0.id) }
    }

    private func eraseSettled(_ ids: [VersionID], in holder: inout Entry) {
        let isCurrent = holder.heads.contains { ids.contains($0.id) }
        if isCurrent, holder.name == entry.name, ids.allSatisfy(entry.purged.contains) {
            // The same ids as the first time, so that a later merge with that side finds nothing to settle.
            holder = .merged(ours: holder, theirs: entry)
            return
        }
        if isCurrent, let left = entry.versions.last {
            holder.append(left.content, by: left.stamp, rotation: left.rotation)
        }
        holder.purgeHistory { ids.contains($0.id) }
    }
}

extension Version {
    /// A hash for each secret field. Edits, moves and restores keep it, and typing the same value again does not.
    fileprivate var secrets: [Bytes32] {
        var start = Bytes("vault1 secret".utf8)
        start.append(time: rotation.time)
        return content?.secretFields.map { Hash.blake2b(start + $0.value) } ?? []
    }
}

extension Entry {
    /// Whether each field of `version`, and its metadata, is in one of this entry's versions.
    fileprivate func keepsAll(of version: Version) -> Bool {
        guard let content = version.content else { return false }
        let kept = versions.compactMap(\.content)
        return content.fields.allSatisfy { field in kept.contains { $0.field(field.name) == field } }
            && (content.metadata == Metadata() || kept.contains { $0.metadata == content.metadata })
    }

    /// What tells this entry's secrets, those of history too, wherever they have been copied to.
    package var secrets: Set<Bytes32> { Set(versions.flatMap(\.secrets)) }
}
