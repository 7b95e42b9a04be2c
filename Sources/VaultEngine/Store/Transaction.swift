import VaultCore
import VaultCrypto

/// One view of a store, and the changes to be made to one of its vaults together. Reads see the changes so far.
///
/// Every change to entries or members comes through here, so this is the one place that seals protected entries and
/// that warns of a change which a local entry hides.
package struct Transaction {
    private let store: EntryStore
    /// The vault that changes go to.
    package private(set) var scope: Scope
    /// Nil until it is read, so that damage to one vault does not stop work on the other.
    private var shared: Reads?
    private var local: Reads?
    /// Made at the first change, since a reader may not have one.
    private var draft: Draft?
    /// The members that the draft began with.
    private var startingPin: Bytes32?
    private var notices: [Notice] = []
    /// Whether a new name, field name or tag is refused if it would show as another.
    var checksNewNames = true

    init(_ store: EntryStore, scope: Scope) {
        self.store = store
        self.scope = scope
    }

    package var hasChanges: Bool { draft?.hasChanges ?? false }

    /// Sends changes to `scope`. Returns false if the other vault has some already: two files are not one write.
    package mutating func turn(to scope: Scope) -> Bool {
        guard scope != self.scope else { return true }
        guard !hasChanges else { return false }
        self.scope = scope
        draft = nil
        return true
    }

    // MARK: Reading

    /// The entry, even if it is removed or in conflict. A protected one stays sealed.
    package mutating func entry(_ name: EntryName, in other: Scope? = nil) throws -> Entry? {
        let wanted = other ?? scope
        let vault = try vault(wanted)
        if vault != nil { self[wanted]?.names.append(name) }
        // Binding the draft would copy it, for each of a million entries.
        if wanted == scope, draft != nil { return try draft?.entry(name) }
        return try vault?.entry(name)
    }

    /// True for an entry in conflict too.
    package mutating func contains(_ name: EntryName, in other: Scope? = nil) throws -> Bool {
        try entry(name, in: other)?.status ?? .removed != .removed
    }

    /// What the entry holds, in the clear. A protected entry's passphrase is asked for.
    package mutating func content(_ name: EntryName, in other: Scope? = nil) throws -> Content? {
        guard let content = try entry(name, in: other)?.current() else { return nil }
        return try store.protection.open(content, of: name)
    }

    /// The names that start with `prefix` and are not removed, in byte order.
    package mutating func names(prefix: String, in other: Scope? = nil) throws -> [EntryName] {
        let wanted = other ?? scope
        let vault = try vault(wanted)
        try vault?.requireReading(prefix)
        self[wanted]?.prefixes.append(prefix)
        if wanted == scope, let draft { return try draft.names(prefix: prefix) }
        return try vault?.names(prefix: prefix) ?? []
    }

    /// The vault as it was before these changes. Any other writer's change to it makes the transaction start again.
    mutating func wholeVault() throws -> Vault? {
        let vault = try vault(scope)
        self[scope]?.prefixes.append("")
        return vault
    }

    /// Says that this local entry was read in place of a shared one, if it was.
    package func tellOfReplacement(by name: EntryName) { store.tellOfReplacements(by: [name]) }

    private mutating func vault(_ scope: Scope) throws -> Vault? {
        if let reads = self[scope] { return reads.vault }
        let vault = try store.copy(scope).current()
        self[scope] = Reads(of: vault)
        return vault
    }

    // MARK: Changing

    /// Creates or changes the entry, and returns false if it holds this already. Content that is still sealed is
    /// stored as it is, so a change of metadata needs no passphrase. `settling` lets the change end a conflict.
    /// `keepingTag` says that the tag `not-secret` is meant for this very value.
    @discardableResult
    package mutating func put(
        _ content: Content, at name: EntryName, protection change: ProtectionChange = .keep, settling: Bool = false,
        keepingTag: Bool = false
    ) throws -> Bool {
        let entry = try entry(name)
        if checksNewNames { try content.requireHonestNames(at: name, over: entry) }
        let content = try keepingTag ? content : withoutOutdatedTag(content, over: entry)
        // Where one side of a conflict is protected, what settles it is too.
        let sealedSide = entry?.heads.compactMap(\.content).last { $0.protection != nil }
        let stored = settling && entry?.status == .conflict ? sealedSide : try entry?.current()
        guard content.protection == nil else {
            return try edit { try $0.put(content, at: name, settling: settling) }
        }
        guard stored?.protection != nil || change != .keep else {
            return try edit { try $0.put(content, at: name, settling: settling) }
        }
        let earlier = try stored.map { try store.protection.open($0, of: name) }
        let key = try store.protection.key(for: name, stored: stored, change)
        let sealed = try key.map { try content.protected(with: $0, earlier: stored) } ?? content
        let isSameSecret = entry?.status == .live && earlier.map(content.keepsSecret) == true
        // A new protection must not leave the value under no passphrase, or under the old one.
        let isNewlyProtected = sealed.protection != nil && sealed.protection != stored?.protection
        // Protecting an entry is known to erase its history. Changing the cost is not.
        return try edit(reportingErasureIn: stored?.protection == nil ? [] : [name]) {
            try $0.put(sealed, at: name, keepingSecret: isSameSecret, settling: settling, erasing: isNewlyProtected)
        }
    }

    /// The tag `not-secret` describes one value, and does not pass to a new one that looks different.
    private mutating func withoutOutdatedTag(_ content: Content, over entry: Entry?) throws -> Content {
        guard content.isTaggedNotSecret, content.protection == nil, let entry,
            let setting = entry.heads.compactMap(\.content).last(where: \.isTaggedNotSecret),
            try !content.looksLike(setting: store.protection.open(setting, of: entry.name), named: entry.name)
        else { return content }
        notices.append(.secretAgain(entry.name))
        return content.withoutNotSecretTag
    }

    /// Stores `content` under the passphrase that `model`, the sealed content of the entry `source`, has.
    package mutating func put(
        _ content: Content, at name: EntryName, protectedLike model: Content?, of source: EntryName
    ) throws {
        let key = try store.protection.key(for: source, stored: model, .keep)
        try put(key.map { try content.protected(with: $0) } ?? content, at: name)
    }

    /// Returns false if there is nothing to remove. A purge also takes the history of a removed entry.
    @discardableResult
    package mutating func remove(_ name: EntryName, purge: Bool = false, settling: Bool = false) throws -> Bool {
        _ = try entry(name)
        return try edit { try $0.remove(name, purge: purge, settling: settling) }
    }

    /// Copies or moves each entry, as one step.
    package mutating func transfer(_ pairs: [(from: EntryName, to: EntryName)], moving: Bool) throws {
        let sources = Set(pairs.map(\.from))
        for source in sources { _ = try entry(source) }
        let targets = pairs.map(\.to).filter { !sources.contains($0) }
        for target in targets { try Label.requireHonestDisplay(target.text, as: "an entry name") }
        for target in targets { _ = try entry(target) }
        try edit { try $0.transfer(pairs, moving: moving) }
    }

    /// Erases every value but the current one, and returns how many that was.
    package mutating func eraseHistory(of name: EntryName) throws -> Int {
        _ = try entry(name)
        return try edit { try $0.eraseHistory(of: name) }
    }

    /// Brings back version `number`, or the value before the current state, and returns the number that it took. A
    /// protected version erases those in the clear, which takes `mayErase`.
    package mutating func restore(_ name: EntryName, version number: Int?, mayErase: Bool) throws -> Int {
        guard let before = try entry(name) else { throw VaultError.noEntry(name) }
        let taken = try edit { try $0.restore(name, version: number) }
        let erased = try entry(name)?.erasedCount(since: before) ?? 0
        guard erased == 0 || mayErase else { throw VaultError.wouldErase(name, count: erased) }
        return taken
    }

    /// Ends a conflict. Returns false if there is none.
    @discardableResult
    package mutating func resolve(_ name: EntryName, with resolution: Resolution) throws -> Bool {
        _ = try entry(name)
        return try edit { try $0.resolve(name, with: resolution) }
    }

    /// Takes back this transaction's changes to one entry, so that they leave no version behind.
    package mutating func discardChange(to name: EntryName) throws { try draft?.discardChange(to: name) }

    /// Gives every page a new key.
    package mutating func resealAll() throws { try edit { $0.resealAll() } }

    /// Moves to a later roster. `successor` signs from here on, where the change replaced the key in use.
    mutating func adopt(_ recipients: Recipients, successor: (any MemberKey)? = nil) throws {
        try edit { $0.adopt(recipients, successor: successor) }
    }

    /// After `adopt` has taken access from `member`. Returns the entries to rotate.
    mutating func markSecrets(knownTo member: Member, alsoFrom past: PastReading) throws -> [EntryName] {
        _ = try wholeVault()
        return try edit { try $0.markSecrets(knownTo: member, alsoFrom: past) }
    }

    private mutating func edit<Value>(
        reportingErasureIn names: [EntryName] = [], _ change: (inout Draft) throws -> Value
    ) throws -> Value {
        let before = try names.compactMap { try entry($0) }
        var working = try draft.take() ?? newDraft()
        defer { draft = working }
        let value = try change(&working)
        for entry in before {
            let count = try working.entry(entry.name)?.erasedCount(since: entry) ?? 0
            if count > 0 { notices.append(.erasedHistory(entry.name, count: count)) }
        }
        return value
    }

    private mutating func newDraft() throws -> Draft {
        let base = try vault(scope)
        var draft = try store.copy(scope).draft()
        draft.rebase(onto: base)
        startingPin = draft.recipients.roster.head
        return draft
    }

    // MARK: Committing

    /// The last step before a commit.
    mutating func markCopiesOfErasedSecrets() throws {
        if scope == .shared, try draft?.markCopiesOfErasedSecrets() == true { _ = try wholeVault() }
    }

    /// The vault as a commit would leave it. Nothing is written.
    mutating func outcome() throws -> Vault? {
        guard let draft, draft.hasChanges else { return try vault(scope) }
        return try store.copy(scope).seal(draft)
    }

    /// Returns false, with nothing written, if something that was read has changed since.
    func commit() throws -> Bool {
        guard var draft, draft.hasChanges else { return true }
        let copy = store.copy(scope)
        var isWritten = false
        try store.prepareToWrite(in: scope)
        try copy.write {
            isWritten = try readsStillHold()
            guard isWritten else { return nil }
            draft.rebase(onto: try copy.current())
            return Revision(vault: try copy.seal(draft), key: draft.key)
        }
        guard isWritten else { return false }
        for notice in notices + hiddenChanges(of: draft) { store.notifier.tell(notice) }
        return true
    }

    private func readsStillHold() throws -> Bool {
        // The vault that is being written has just been read, and must stay the one that is replaced.
        try store.copy(scope == .shared ? .local : .shared).refresh()
        let copy = store.copy(.shared)
        if scope == .shared, try copy.current() != nil, try copy.draft().recipients.roster.head != startingPin {
            return false
        }
        return try shared?.hold(in: copy.current()) != false && local?.hold(in: store.copy(.local).current()) != false
    }

    private func hiddenChanges(of draft: Draft) -> [Notice] {
        guard scope == .shared, let own = try? store.copy(.local).current() else { return [] }
        return draft.editedNames.filter { (try? own.entry($0))?.status ?? .removed != .removed }.map(
            Notice.hiddenByLocal)
    }

    private subscript(scope: Scope) -> Reads? {
        get { scope == .shared ? shared : local }
        // In place, or each read would copy the list of all before it.
        _modify { if scope == .shared { yield &shared } else { yield &local } }
    }
}

/// What a transaction has read of one revision.
private struct Reads {
    let vault: Vault?
    /// None are kept of a vault that does not exist, since any that appears makes the transaction start again.
    var names: [EntryName] = []
    var prefixes: [String] = []

    init(of vault: Vault?) { self.vault = vault }

    /// Whether `later` would have given the same answers.
    func hold(in later: Vault?) throws -> Bool {
        guard later?.digest != vault?.digest else { return true }
        guard let vault, let later else { return false }
        guard !names.isEmpty || !prefixes.isEmpty else { return true }
        let read = Set(names)
        return try !vault.names(differingIn: later).contains { name in
            read.contains(name) || prefixes.contains { name.part(after: $0) != nil }
        }
    }
}
