import VaultCrypto
import VaultText

/// Since when a secret has been in the vault, and where it has been readable besides under its present name.
///
/// A version's epoch holds both: the start of a record's hash, XORed with a mask for the other place. So the mark that a
/// move leaves is no part of the content, and a release that does not know the masks takes the secret for an old one.
struct Whereabouts: Equatable {
    enum Elsewhere: Hashable {
        case nowhere
        case folder(Folder)
        /// In more folders than an epoch can name.
        case anywhere

        fileprivate var mask: UInt64 {
            switch self {
            case .nowhere: 0
            case .folder(let folder): Hash.blake2b(Bytes("vault1 seen in ".utf8) + folder.bytes).prefix
            case .anywhere: Hash.blake2b(Bytes("vault1 seen anywhere".utf8)).prefix
            }
        }

        /// A place that all the readers of either could read.
        func joined(with other: Elsewhere) -> Elsewhere {
            switch (self, other) {
            case (.nowhere, let place), (let place, .nowhere): place
            case (.folder(let outer), .folder(let inner)) where outer.covers(inner): other
            case (.folder(let inner), .folder(let outer)) where outer.covers(inner): self
            default: .anywhere
            }
        }

        /// Without a folder whose readers all read `name` too.
        func beyond(_ name: EntryName) -> Elsewhere {
            if case .folder(let folder) = self, folder.covers(name.text.utf8) { .nowhere } else { self }
        }
    }

    /// The start of the hash of the roster's head at that time.
    var head: UInt64
    /// The index of that record. It is -1 for one that the roster lacks, which counts as older than all.
    var link: Int
    var elsewhere: Elsewhere

    func `in`(_ place: Elsewhere) -> Whereabouts { Whereabouts(head: head, link: link, elsewhere: place) }

    func joined(with other: Whereabouts) -> Whereabouts {
        var result = other.link < link ? other : self
        result.elsewhere = elsewhere.joined(with: other.elsewhere)
        return result
    }
}

/// Turns epochs into whereabouts and back, for one roster.
struct EpochTable {
    private var links: [UInt64: Int] = [:]
    private var masks: [Whereabouts.Elsewhere: UInt64] = [:]
    private let heads: [UInt64]

    init(_ roster: Roster) {
        heads = roster.links.map(\.record.hash.prefix)
        for closed in roster.closedHashes { links[closed.prefix] = -1 }
        for (index, head) in heads.enumerated() { links[head] = index }
        guard roster.hasSections else { return }
        let folders = Set(roster.steps.flatMap { $0.after?.access.grants.map(\.folder) ?? [] })
        for place in folders.map(Whereabouts.Elsewhere.folder) + [.anywhere] { masks[place] = place.mask }
    }

    var now: Whereabouts { whereabouts(since: heads.count - 1) }

    func whereabouts(since link: Int) -> Whereabouts { Whereabouts(head: heads[link], link: link, elsewhere: .nowhere) }

    /// An epoch that this roster cannot explain is taken at its worst.
    func whereabouts(of epoch: UInt64) -> Whereabouts {
        if let link = links[epoch] { return Whereabouts(head: epoch, link: link, elsewhere: .nowhere) }
        for (place, mask) in masks {
            if let link = links[epoch ^ mask] { return Whereabouts(head: epoch ^ mask, link: link, elsewhere: place) }
        }
        return Whereabouts(head: epoch, link: -1, elsewhere: .anywhere)
    }

    func epoch(of whereabouts: Whereabouts) -> UInt64 {
        links[whereabouts.head] == nil ? whereabouts.head : whereabouts.head ^ (masks[whereabouts.elsewhere] ?? 0)
    }

    /// The longest folder around `name` that was ever granted.
    func grantedFolder(around name: EntryName) -> Whereabouts.Elsewhere {
        masks.keys.reduce(.nowhere) { longest, place in
            guard case .folder(let folder) = place, folder.covers(name.text.utf8) else { return longest }
            return longest.joined(with: place)
        }
    }
}
