/// A name with its versions. The last `headCount` of them have no descendant; more than one head is a conflict.
package struct Entry: Equatable, Sendable {
    package enum Status: UInt8, Sendable { case live, removed, conflict }

    package let name: EntryName
    /// Oldest first. In a conflict, the heads of our side come before those of theirs.
    package internal(set) var versions: [Version] = []
    package internal(set) var headCount = 0
    /// Ancestors that aged out of history. Their ids stay, so that an old copy cannot pass for an edit.
    var pruned: [VersionID] = []
    /// Ancestors whose values were erased on purpose. A merge erases them on the other side too.
    var purged: [VersionID] = []

    package var heads: ArraySlice<Version> { versions.suffix(headCount) }

    package var status: Status {
        guard headCount <= 1 else { return .conflict }
        return versions.last?.content?.kind == nil ? .removed : .live
    }

    /// The number of the first kept version. Numbers count from 1, and do not shift when history is dropped.
    package var firstNumber: Int { pruned.count + purged.count + 1 }
    package var number: Int { firstNumber + versions.count - 1 }

    package var keepsAValue: Bool { versions.contains { $0.content != nil } }
    package var earlierValueCount: Int { versions.dropLast(headCount).count { $0.content != nil } }
    var knownIDs: [VersionID] { versions.map(\.id) + pruned + purged }

    package func version(_ number: Int) -> Version? {
        number >= firstNumber && number <= self.number ? versions[number - firstNumber] : nil
    }

    /// What the entry holds now, or nil if it is removed.
    package func current() throws(VaultError) -> Content? {
        guard headCount <= 1 else { throw .inConflict(name) }
        return versions.last?.content
    }

    /// How many of the values that `earlier` kept have since been erased on purpose.
    package func erasedCount(since earlier: Entry) -> Int {
        earlier.versions.count { $0.content != nil && purged.contains($0.id) }
    }

    /// Adds a version that descends from every head. Nil content is a tombstone.
    mutating func append(
        _ content: Content?, by stamp: Stamp, id: VersionID? = nil, rotation: Rotation? = nil, purging: Bool = false
    ) {
        var version = Version(
            id: id?.avoiding(Set(knownIDs)) ?? .random(), depth: Version.depth(after: heads), time: stamp.time,
            author: stamp.author,
            parents: heads.map(\.id).sorted(), content: content)
        if let content {
            let earlier = versions.last { $0.hasSameSecret(as: content) }
            version.rotation = rotation ?? earlier?.rotation ?? Rotation(time: stamp.time, epoch: stamp.epoch)
        }
        versions.append(version)
        headCount = 1
        if purging { purgeHistory { _ in true } }
        tidy()
    }

    /// Whether `version` is a tombstone that erased what came before it, and did not just move it.
    func isPurge(_ version: Version) -> Bool {
        version.content == nil && !version.parents.isEmpty && version.parents.allSatisfy(purged.contains)
            && !isDeparture(version)
    }

    /// Whether `version` is the tombstone of a move.
    func isDeparture(_ version: Version) -> Bool { version.parents.first?.departure == version.id }

    /// What the heads hold. Two entries with the same state read the same, whatever their history.
    var state: [Content?] { status == .removed ? [] : heads.map(\.content) }

    mutating func purgeHistory(where isErased: (Version) -> Bool) {
        let history = versions.dropLast(headCount)
        purged = (purged + history.filter(isErased).map(\.id)).sorted()
        versions = history.filter { !isErased($0) } + heads
    }
}
