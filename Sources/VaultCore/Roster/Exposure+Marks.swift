/// A mark says where else a secret has been readable. It lies in the version's epoch, and only ever grows.
extension Exposure {
    /// The marks for a secret that was under `name`, and that goes elsewhere or is erased there. `layout` says who could
    /// read it. They stay apart until the new name is known, since a folder around that name needs none.
    func marks(for rotation: Rotation, leaving name: EntryName, in layout: Layout) -> [Whereabouts] {
        let own = epochs.whereabouts(of: rotation.epoch)
        if includes(rotation, under: name) { return [own, own.in(epochs.grantedFolder(around: name))] }
        // Nobody who knows it has left so far, so only those who leave from now on count.
        let folder = layout.folder(holding: name)
        return [own.elsewhere, folder == .root ? .nowhere : .folder(folder)].filter { $0 != .nowhere }.map(
            epochs.now.in)
    }

    /// The rotation of a secret that is moved or copied.
    func rotation(_ rotation: Rotation, from source: EntryName, to target: EntryName) -> Rotation {
        guard rotation.epoch != Self.carried else { return rotation }
        let whereabouts = marks(for: rotation, leaving: source, in: layout).reduce(epochs.now) {
            $0.joined(with: $1.in($1.elsewhere.beyond(target)))
        }
        let moved = Rotation(time: rotation.time, epoch: epochs.epoch(of: whereabouts))
        if includes(rotation, under: source) {
            return includes(moved, under: target) ? moved : Rotation(time: rotation.time, epoch: Self.carried)
        }
        // The same move in two copies should give the same version, whatever members each has seen.
        let isSame = whereabouts.elsewhere == epochs.whereabouts(of: rotation.epoch).elsewhere
        return isSame && !includes(rotation, under: target) ? rotation : moved
    }

    /// `rotation`, for a secret that has been in `other` too. It stays as it is where it says that much already.
    func rotation(_ rotation: Rotation, alsoSeen other: Whereabouts, under name: EntryName) -> Rotation {
        guard rotation.epoch != Self.carried else { return rotation }
        let own = epochs.whereabouts(of: rotation.epoch)
        let isExposed = includes(rotation, under: name) || !losses(of: other, under: name).isEmpty
        // An older time than needed would let a loss that has nothing to do with this secret count.
        var joined = isExposed ? own.joined(with: other) : epochs.now
        joined.elsewhere = own.elsewhere.joined(with: other.elsewhere.beyond(name))
        guard joined.elsewhere != own.elsewhere || isExposed != includes(rotation, under: name) else { return rotation }
        return Rotation(time: rotation.time, epoch: epochs.epoch(of: joined))
    }

    /// `entry`, with the marks that `marks` lists by the hash of a value.
    func adding(_ marks: [Int: [Whereabouts]], to entry: Entry) -> Entry {
        var result = entry
        for version in entry.versions where !marks.isEmpty {
            for mark in entry.comparableSecrets(of: version).flatMap({ marks[$0.hashOfBytes] ?? [] }) {
                result.mark(secretOf: version) { rotation($0, alsoSeen: mark, under: entry.name) }
            }
        }
        return result
    }

    /// `entry`, where each secret has the marks that it has in any of `copies`, which are entries of the same name.
    func keepingMarks(of copies: [Entry?], in entry: Entry) -> Entry {
        var result = entry
        for version in copies.flatMap({ $0?.versions ?? [] }) where version.content != nil {
            let epoch = version.rotation.epoch
            let other = epochs.whereabouts(of: epoch)
            result.mark(secretOf: version) {
                if $0.epoch == epoch { return $0 }
                if epoch == Self.carried { return Rotation(time: $0.time, epoch: epoch) }
                return rotation($0, alsoSeen: other, under: entry.name)
            }
        }
        return result
    }
}

extension Entry {
    /// Changes the rotation of each version with the secret of `version`, so that restoring one keeps the mark.
    mutating func mark(secretOf version: Version, _ change: (Rotation) -> Rotation) {
        guard let content = version.content else { return }
        for index in versions.indices where versions[index].hasSameSecret(as: content) {
            versions[index].rotation = change(versions[index].rotation)
        }
    }
}
