/// Which versions of one entry descend from which.
struct VersionGraph {
    var versions: [VersionID: Version]
    /// Ancestors that a head's parents no longer lead to.
    private var bridges: [VersionID: [VersionID]] = [:]

    init(_ versions: [VersionID: Version]) { self.versions = versions }

    /// What aged out of one side's history breaks the path to the versions that the other side still keeps.
    mutating func bridgeAgedVersions(of side: Entry) {
        guard side.headCount == 1, let head = side.versions.last else { return }
        bridges[head.id, default: []] += side.pruned.filter { versions[$0] != nil }
    }

    /// `start` and all that can be reached from it. An id whose version is gone ends its path.
    func ancestry(of start: [VersionID]) -> Set<VersionID> {
        var found = Set<VersionID>()
        var next = start
        while let id = next.popLast() {
            if found.insert(id).inserted { next += parents(of: id) }
        }
        return found
    }

    func nearestCommonAncestors(of left: VersionID, _ right: VersionID) -> [VersionID] {
        let common = ancestry(of: [left]).intersection(ancestry(of: [right]))
        return common.subtracting(ancestry(of: common.flatMap(parents(of:)))).sorted()
    }

    private func parents(of id: VersionID) -> [VersionID] { (versions[id]?.parents ?? []) + (bridges[id] ?? []) }
}
