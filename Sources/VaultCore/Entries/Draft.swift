import VaultCrypto
import VaultText

/// Changes to a vault that become its next revision, all together or not at all.
package struct Draft {
    package private(set) var base: Vault?
    package private(set) var recipients: Recipients
    /// The key that signs. Changing its passphrase replaces it.
    package private(set) var key: any MemberKey
    package let time: Timestamp
    private let author: String
    /// In the order in which they came, which is their order in memory and often nearly that of their names. Sorting a
    /// million of them from a dictionary's order misses the cache at every step.
    private var edits: [EncodedEntry] = []
    private var places: [EntryName: Int] = [:]
    private var resealsAll = false
    /// Whether an entry that was stored has ever had a version purged.
    package private(set) var mayErase = false

    package init(base: Vault?, recipients: Recipients, key: any MemberKey, time: Timestamp) throws {
        guard let member = recipients.roster.member(key.publicKey), member.role >= .writer else {
            throw VaultError.roleTooLow(needed: .writer)
        }
        self.base = base
        self.recipients = recipients
        self.key = key
        self.time = time
        author = member.name
    }

    package var editedNames: [EntryName] { places.keys.sorted() }
    package var hasChanges: Bool { !edits.isEmpty || resealsAll }

    var stamp: Stamp { Stamp(author: author, time: time, epoch: recipients.roster.head.prefix) }

    /// The entry as the draft has it, even if it is removed.
    package func entry(_ name: EntryName) throws -> Entry? {
        if let place = places[name] { return try edits[place].decoded() }
        return try base?.entry(name)
    }

    /// The names that start with `prefix` and are not removed, in order.
    package func names(prefix: String = "") throws -> [EntryName] {
        let kept = try base?.names(prefix: prefix).filter { places[$0] == nil } ?? []
        let edited = places.filter { edits[$1].status != .removed && $0.text.utf8.starts(with: prefix.utf8) }.keys
        return edited.isEmpty ? kept : (kept + edited).sorted()
    }

    /// Takes an entry as it is, with its history.
    package mutating func store(_ entry: Entry) throws {
        let encoded = try entry.encoded()
        mayErase = mayErase || !entry.purged.isEmpty
        if let place = places[entry.name] {
            edits[place] = encoded
        } else {
            places[entry.name] = edits.count
            edits.append(encoded)
        }
    }

    /// Takes back this draft's changes to one entry.
    package mutating func discardChange(to name: EntryName) throws {
        guard let place = places.removeValue(forKey: name) else { return }
        let last = edits.removeLast()
        guard place < edits.count else { return }
        edits[place] = last
        places[try last.name()] = place
    }

    /// Moves the changes onto a later revision, in which none of the entries that they depend on may differ.
    package mutating func rebase(onto later: Vault?) { base = later }

    /// Gives every page a new key.
    package mutating func resealAll() { resealsAll = true }

    /// Moves to a later roster. `successor` signs from here on, where the change replaced this draft's key.
    package mutating func adopt(_ recipients: Recipients, successor: (any MemberKey)? = nil) {
        self.recipients = recipients
        key = successor ?? key
        resealsAll = true
    }

    /// The new file, opened again as any other would be. Its revision is one past the base's and past `floor`.
    package func sealed(after floor: Int = 0) throws -> Vault {
        var writer = VaultWriter(expectedSize: edits.reduce(base?.file.pagesSize ?? 0) { $0 + $1.bytes.count })
        var pending = edits.sorted { $0.precedes($1) }[...]
        if let base {
            // A page's key is known to everyone who could open the file that it came from.
            let mayCopy = !resealsAll && base.roster.head == recipients.roster.head
            for (index, row) in base.manifest.rows.enumerated() {
                let count = firstIndex(below: pending.count) {
                    pending[pending.startIndex + $0].withName(base.manifest.pageIndex) > index
                }
                // A scrap left in front of a large entry would otherwise stay after that entry has gone.
                let joinsNext = PageSize.isScrap(row) && pending.first?.withName(base.manifest.pageIndex) == index + 1
                if mayCopy, count == 0, !joinsNext, !writer.wantsToAbsorb(row) {
                    writer.copy(page: index, of: base)
                } else {
                    Self.splice(pending.prefix(count), into: try base.page(index), writer: &writer)
                    pending = pending.dropFirst(count)
                }
            }
        }
        for entry in pending { writer.add(entry) }
        let revision = min(max(base?.revision ?? 0, floor), Int.max - 1) + 1
        let source = try writer.finish(recipients: recipients, revision: revision, time: time, signer: key)
        return try Vault(SealedFile(source), key: key, verified: [recipients.roster.head])
    }

    private static func splice(_ edits: ArraySlice<EncodedEntry>, into page: Page, writer: inout VaultWriter) {
        var edits = edits
        for entry in page.entries {
            var isReplaced = false
            while let edit = edits.first, !entry.precedes(edit) {
                isReplaced = edit.nameBytes == entry.nameBytes
                writer.add(edits.removeFirst())
            }
            if !isReplaced { writer.add(entry) }
        }
        for edit in edits { writer.add(edit) }
    }
}
