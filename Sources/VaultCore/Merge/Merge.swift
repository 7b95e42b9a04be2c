import VaultCrypto
import VaultText

/// The merge of two copies of one vault. Git's driver, `merge`, `sync` and `git repair` all come through here.
package struct Merge: Sendable {
    package enum Outcome: Sendable { case ours, theirs, combined }

    package private(set) var outcome = Outcome.ours
    /// The result: one side's own bytes, or a new revision.
    package private(set) var vault: Vault
    /// Entries to which their side brought something.
    package let incoming: [EntryName]
    /// Entries that both sides changed, and under which one of them erased.
    package let crossedErasures: [EntryName]
    /// Entries that history alone settled, because the key does not open them in git's base.
    package let closedInBase: [EntryName]
    /// Entries changed on a side that a since removed or demoted writer could sign. A person must accept them.
    package private(set) var suspect: [EntryName] = []
    package private(set) var fork = ClosedFork()
    /// Who signed the side that is believed first, if they may no longer write. What both sides agree on could then be
    /// theirs too.
    package private(set) var revokedSigner: Member?
    /// Members who have more than on our side, because their side of git's merge gave it to them.
    package private(set) var incomingMembers: [Member] = []
    /// Members who gain access although no change that is being merged gave it to them.
    package private(set) var sideEffectMembers: [Member] = []
    /// Members whose addition a side had taken back with git, and whom later changes of members keep in.
    package private(set) var unrevertedMembers: [Member] = []
    /// The commit being applied changes the members, on top of changes that are not being applied.
    private var skipsMemberChanges = false
    private var takesTheirPages = false

    package var needsConsent: Bool {
        !suspect.isEmpty || fork.isContested || revokedSigner != nil || skipsMemberChanges
    }

    /// `keys` are tried in order for the signature, which only a combined result needs. `known` is the newest roster
    /// that this machine has seen, and `floor` the highest revisions. `earlier` is a copy that both sides have
    /// seen, which helps only with sections that the key does not open. `overrules` lets an owner of only one side close a
    /// fork of the members.
    package init(
        ours: Vault, theirs: Vault, base: MergeBase? = nil, keys: [any MemberKey], known: Recipients? = nil,
        floor: Revisions = Revisions(), earlier: Vault? = nil, overrules: Bool = false, time: Timestamp
    ) throws {
        guard ours.id == theirs.id else { throw VaultError.untrusted(.differentVaults) }
        let signer = try Self.signer(among: keys, in: [ours.roster, theirs.roster], known: known?.roster)
        let sides = base.recipients(of: ours, theirs)
        let rosters = try RosterMerge(
            ours: sides.ours, theirs: sides.theirs, known: known,
            closer: .init(key: signer, time: time, overrules: overrules))
        let roster = rosters.recipients.roster
        // The side with the newer roster is believed first, and its pages can be kept.
        let believesOurs = ours.roster.contains(roster.head) || !theirs.roster.contains(roster.head)
        let entries = try MergedEntry.all(ours: ours, theirs: theirs, base: base, believesOurs: believesOurs)
            .keepingMarks(
                ours: ours.roster, theirs: theirs.roster, merged: roster, by: roster.member(signer.publicKey)?.access)
        let closed = try ClosedFolders(ours: ours, theirs: theirs, base: base, earlier: earlier, result: roster.layout)
        let outgoing = entries.filter { !$0.isTheirs }.map(\.name)
        incoming = entries.filter { !$0.isOurs }.map(\.name)
        crossedErasures = entries.filter(\.crossesErasure).map(\.name)
        closedInBase = entries.filter(\.mayHideRevert).map(\.name)
        vault = ours
        if let base { noteUnrevertedMembers(of: [ours.roster, theirs.roster], base: base, result: roster) }

        // Catching up with a known removal is left to the next write.
        let onlyCatchesUp = roster.head == known?.roster.head && roster.supersedes(ours.roster)
        let hasTheMembers = sides.ours.roster.head == ours.roster.head && ours.roster.supersedes(sides.theirs.roster)
        let oursIsEnough =
            incoming.isEmpty && closed.isEnough(.ours) && hasTheMembers
            && (roster.head == ours.roster.head || onlyCatchesUp)
        let theirsIsEnough = outgoing.isEmpty && closed.isEnough(.theirs) && theirs.roster.head == roster.head
        if oursIsEnough, !theirsIsEnough || (ours.revision, ours.digest) >= (theirs.revision, theirs.digest) { return }
        noteSideEffects(of: ours.roster, theirs.roster, base: base, result: roster)
        // To keep one's own place is what overruling is for.
        if overrules { sideEffectMembers.removeAll { $0.key == signer.publicKey } }
        if theirsIsEnough {
            outcome = .theirs
            vault = theirs
            takesTheirPages = true
            return
        }

        suspect = Set(
            Self.suspect(outgoing, on: ours.roster, under: roster)
                + Self.suspect(incoming, on: theirs.roster, under: roster)
        ).sorted()
        fork = rosters.fork
        revokedSigner = (believesOurs ? ours : theirs).signer(revokedUnder: roster)
        takesTheirPages = !believesOurs
        var draft = try Draft(
            base: takesTheirPages ? theirs : ours, recipients: rosters.recipients, key: signer, time: time)
        // Whoever cannot open a section believes its lineage, so a pick must not claim all of the copy that it came from.
        let takesAllOfTheirs = base?.operation ?? .merge == .merge && base?.only == nil
        draft.mergedCopy = takesTheirPages ? ours : takesAllOfTheirs ? theirs : nil
        draft.hasSeenBase = !takesTheirPages || takesAllOfTheirs
        if roster.hasSections {
            let sections = SectionMerge(
                ours: ours, theirs: theirs, base: base, earlier: earlier, entries: entries, closed: closed,
                roster: roster)
            draft.carried = try sections.copiesToCarry(by: draft.access, buildingOn: takesTheirPages ? .theirs : .ours)
        }
        for item in entries where draft.carried[roster.layout.folder(holding: item.name)] == nil {
            guard item.merged != (takesTheirPages ? item.theirs : item.ours) else { continue }
            if let merged = item.merged { try draft.store(merged) } else { draft.forgotten.insert(item.name) }
        }
        var floor = floor.including(takesTheirPages ? ours : theirs)
        floor.file = max(ours.revision, theirs.revision, floor.file)
        outcome = .combined
        vault = try draft.sealed(after: floor)
    }

    /// Whether `result` has all that merging the two sides would give it. Nothing is signed for this.
    package static func isFinished(in result: Vault, ours: Vault, theirs: Vault, base: MergeBase?) throws -> Bool {
        let sides = base.recipients(of: ours, theirs)
        guard result.roster.covers(sides.ours.roster), result.roster.covers(sides.theirs.roster) else { return false }
        let closed = try ClosedFolders(
            ours: ours, theirs: theirs, base: base, earlier: nil, result: result.roster.layout)
        guard try closed.areMerged(in: result, ours: ours, theirs: theirs) else { return false }
        return try MergedEntry.all(ours: ours, theirs: theirs, base: base).allSatisfy { item in
            try !result.reads(item.name.text) || item.isMerged(in: result.entry(item.name))
        }
    }

    /// Checks the hashes of the result's pages, where they are `theirs`'s own bytes.
    package func checkPagesTaken(from theirs: Vault) throws {
        if takesTheirPages || (outcome == .combined && theirs.roster.hasSections) { try theirs.checkBytes() }
    }

    private mutating func noteSideEffects(of ours: Roster, _ theirs: Roster, base: MergeBase?, result: Roster) {
        let gaining = result.members(gainingOver: ours)
        let isPartial = base.map { $0.operation != .merge } ?? false
        let meant = theirs.members(gainingOver: base?.vault?.roster ?? ours)
        sideEffectMembers = gaining.filter { member in
            !meant.contains { $0.origin == member.origin && $0.access.includes(member.access) }
        }
        incomingMembers = base == nil ? [] : gaining.filter { !sideEffectMembers.contains($0) }
        skipsMemberChanges = isPartial && !meant.isEmpty && sideEffectMembers.contains(where: theirs.members.contains)
    }

    private mutating func noteUnrevertedMembers(of sides: [Roster], base: MergeBase, result: Roster) {
        guard let before = base.vault?.roster else { return }
        for side in base.operation == .merge ? sides[...] : sides.suffix(1) where before.supersedes(side) {
            unrevertedMembers += before.members(gainingOver: side).filter(result.members.contains)
        }
    }

    private static func signer(among keys: [any MemberKey], in sides: [Roster], known: Roster?) throws -> any MemberKey
    {
        let inBoth = keys.first { key in sides.allSatisfy { $0.member(key.publicKey) != nil } }
        let rosters = sides + (known.map { [$0] } ?? [])
        let neverRevoked = keys.first { key in !rosters.contains { $0.hasRevoked(key.publicKey) } }
        guard let signer = inBoth ?? neverRevoked ?? keys.first else { throw VaultError.roleTooLow(needed: .writer) }
        return signer
    }

    /// Those of `names` that someone could write on `side`, and may no longer.
    private static func suspect(_ names: [EntryName], on side: Roster, under merged: Roster) -> [EntryName] {
        let losses = side.members.filter { !merged.keeps($0) }.map {
            (before: $0.access, after: merged.member($0.key)?.access)
        }
        return names.filter { name in
            losses.contains { $0.before.writes(name.text.utf8) && $0.after?.writes(name.text.utf8) != true }
        }
    }
}

extension Vault {
    /// Whether this copy has seen all that `other` has, members included.
    package func contains(_ other: Vault) throws -> Bool {
        guard roster.supersedes(other.roster) else { return false }
        return try Difference(self, other).pairs.allSatisfy { $0.left.contains($0.right) }
    }
}
