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
    package let access: Access
    /// In the order in which they came, which is their order in memory and often nearly that of their names. Sorting a
    /// million of them from a dictionary's order misses the cache at every step.
    private(set) var edits: [EncodedEntry] = []
    private var places: [EntryName: Int] = [:]
    private(set) var resealsAll = false
    private var hasNewMembers = false
    /// What the base holds in the sections that this key writes is left behind.
    private(set) var startsEmpty = false
    /// Sections of another copy that go into the result as they are.
    var carried: [Folder: Section] = [:]
    /// Names that leave the file without a tombstone, because git has taken back their creation.
    var forgotten: Set<EntryName> = []
    /// Another copy, all of whose changes this draft has taken in.
    var mergedCopy: Vault?
    /// False where the base only lends its pages, and some of its changes are left out.
    var hasSeenBase = true

    package init(base: Vault?, recipients: Recipients, key: any MemberKey, time: Timestamp) throws {
        guard let member = recipients.roster.member(key.publicKey), member.role >= .writer else {
            throw VaultError.roleTooLow(needed: .writer)
        }
        self.base = base
        self.recipients = recipients
        self.key = key
        self.time = time
        author = member.name
        access = member.access
    }

    package var editedNames: [EntryName] { places.keys.sorted() }
    package var hasChanges: Bool { !edits.isEmpty || resealsAll || hasNewMembers }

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

    package func writes(_ name: EntryName) -> Bool { access.writes(name.text.utf8) }

    package func writes(_ folder: Folder) -> Bool { access.writes(folder) }

    private func requireWriting(_ name: EntryName) throws {
        guard !writes(name) else { return }
        throw access.role(in: name.text.utf8) == nil
            ? VaultError.outsideGrants(name.text) : .roleTooLow(needed: .writer)
    }

    /// Takes an entry as it is, with its history.
    package mutating func store(_ entry: Entry) throws {
        try requireWriting(entry.name)
        let encoded = try entry.encoded()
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

    /// Keeps nothing of the base but the sections that this key may not write.
    package mutating func startEmpty() {
        startsEmpty = true
        resealsAll = true
    }

    /// Gives every page that this key may write a new key.
    package mutating func resealAll() { resealsAll = true }

    /// Moves to a later roster. `successor` signs from here on, where the change replaced this draft's key.
    package mutating func adopt(_ recipients: Recipients, successor: (any MemberKey)? = nil) {
        self.recipients = recipients
        key = successor ?? key
        hasNewMembers = true
    }

}
